/* Shuffles from a lane that takes no part. Kernels make these on purpose and drop the value, so
 * such a shuffle is a bug only if the grid gives other results when the value is another. */
#include "simulator/worker/tracking.h"

enum {
    MAX_SITES = 8
};

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static struct site {
    const void *pc;
    struct report report;
} sites[MAX_SITES];
static size_t site_count;

/* In a trial: the value, and the one shuffle that gives it, or NULL for all. */
static pgpu_dev_word varied_value;
static const void *varied_pc;

void lanes_begin_launch(void)
{
    site_count = 0;
}

pgpu_dev_word lanes_read_absent(struct thread *reader)
{
    if (launch.trial == TRIAL_LANES && (!varied_pc || varied_pc == reader->pc))
        return varied_value;
    if (launch.trial != TRIAL_NONE || !(launch.request.checks & CHECK_LANES))
        return EVERY_BYTE(POISON_BYTE);
    size_t i = 0;
    while (i < site_count && sites[i].pc != reader->pc)
        i++;
    if (i == site_count && i < MAX_SITES) {
        if (is_helper)
            crew_disband();
        current = reader;
        sites[site_count++] = (struct site){
            reader->pc,
            report_make((struct fault){CUHIP_LAUNCH_FAILED, CHECK_LANES, .pc = reader->pc},
                        "a shuffle reads lane %u, which takes no part in it, and the kernel's "
                        "results depend on such a value",
                        reader->lane_to_read)};
    }
    return EVERY_BYTE(POISON_BYTE);
}

static uint64_t digest(void)
{
    return digest_add(effects_digest(), output_digest());
}

void lanes_check(bool (*run)(enum trial))
{
    /* The usual value is negative. A large one shows in a maximum, and 0 in an unsigned minimum. */
    static const pgpu_dev_word values[] = {EVERY_BYTE(0x4D), 0};
    const uint64_t expected = site_count > 0 ? digest() : 0;
    for (size_t i = 0; site_count > 0 && i < COUNT(values); i++) {
        varied_value = values[i];
        varied_pc = NULL;
        if (run(TRIAL_LANES) && digest() == expected)
            continue;
        for (size_t j = 0; site_count > 1 && j < site_count; j++) {
            varied_pc = sites[j].pc;
            if (!run(TRIAL_LANES) || digest() != expected)
                reports_add(&sites[j].report);
        }
        if (reports_count() == 0)
            reports_add(&sites[0].report);
        return;
    }
}
