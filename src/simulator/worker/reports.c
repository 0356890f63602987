/* Collecting a launch's bugs, and ending the process with them. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/worker.h"
#include "simulator/worker/worker.h"

enum {
    MAX_REPORTS = 48,
    /* A kernel that has used a wrong value may never end. */
    ACCESSES_AFTER_A_REPORT = 1 << 27
};

static struct entry {
    struct fault fault;
    struct report report;
} entries[MAX_REPORTS + 1];
static size_t count;
/* The fault that ended the trial for local arrays. It waits for the race pass, which may find what
 * led to it. */
static struct report held;

PRINTF_LIKE(2, 0) static struct report make(struct fault fault, const char *format, va_list values)
{
    struct report report = {.code = fault.code ? fault.code : CUHIP_ILLEGAL_ADDRESS,
                            .check = fault.check,
                            .place = module_locate(launch.module, fault.pc),
                            .other_place = module_locate(launch.module, fault.other_pc),
                            .address = fault.address};
    memcpy(report.block, builtins.block, sizeof report.block);
    if (current)
        memcpy(report.thread, current->index, sizeof report.thread);
    (void)vsnprintf(report.what, sizeof report.what, format, values);
    return report;
}

struct report report_make(struct fault fault, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const struct report report = make(fault, format, values);
    va_end(values);
    return report;
}

/* A read that comes before its write is a race, and only seems to be of unset memory. */
static bool is_explained(const struct fault *fault)
{
    for (size_t i = 0; fault->check == CHECK_UNSET && i < count; i++)
        if (entries[i].fault.check == CHECK_RACES &&
            (entries[i].fault.pc == fault->pc || entries[i].fault.other_pc == fault->pc))
            return true;
    return false;
}

static _Noreturn void send(const struct report *last)
{
    struct reply reply = {0};
    struct text body = {0};
    signals_watch(false);
    if (last)
        entries[count++] = (struct entry){.report = *last};
    for (size_t i = 0; i < count; i++) {
        if (is_explained(&entries[i].fault))
            continue;
        text_append_bytes(&body, &entries[i].report, sizeof(struct report));
        reply.report_count++;
    }
    text_append_bytes(&body, text_string(&output), output.size);
    message_send(WORKER_CHANNEL, &reply, sizeof reply, &body);
    _exit(1);
}

void reports_finish(void)
{
    if (held.code)
        output_use_held();
    if (count > 0 || held.code)
        send(held.code ? &held : NULL);
}

void fail(struct fault fault, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const struct report report = make(fault, format, values);
    va_end(values);
    if (fault.code == CUHIP_WATCHDOG)
        send(&report);
    if (is_helper && launch.request.checks)
        crew_disband();
    crew_take_turn();
    if (launch.trial == TRIAL_LOCALS && !fault.is_final) {
        held = report;
        output_hold();
    }
    if (launch.trial != TRIAL_NONE && !fault.is_final)
        launch_escape();
    if (held.code)
        reports_finish();
    send(&report);
}

bool report_is_wanted(struct fault fault)
{
    if (!(launch.request.checks & fault.check) || launch.trial == TRIAL_LOCALS ||
        (launch.trial == TRIAL_VIEWS && fault.check != CHECK_BOUNDS))
        return false;
    for (size_t i = 0; i < count; i++)
        if (entries[i].fault.pc == fault.pc && entries[i].fault.other_pc == fault.other_pc &&
            entries[i].fault.check == fault.check)
            return false;
    return count < MAX_REPORTS;
}

void report_and_go_on(struct fault fault, const char *format, ...)
{
    if (!report_is_wanted(fault))
        return;
    crew_disband();
    if (launch.trial == TRIAL_LANES)
        launch_escape();
    va_list values;
    va_start(values, format);
    entries[count++] = (struct entry){fault, make(fault, format, values)};
    va_end(values);
}

void reports_add(const struct report *report)
{
    entries[count++] = (struct entry){.report = *report};
}

size_t reports_count(void)
{
    return count + (held.code != 0);
}

void reports_rewind(size_t kept)
{
    count = kept - (held.code != 0);
    launch.work = 0;
    launch.is_serial |= kept > 0;
}

void reports_spend(uint64_t accesses)
{
    if (UNLIKELY(count > 0) && (launch.work += accesses) > ACCESSES_AFTER_A_REPORT)
        launch_escape();
}

void *must(void *allocation)
{
    if (!allocation)
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .is_final = true},
             "the simulator is out of memory");
    return allocation;
}

static int put_index(char *text, size_t room, uint32_t number, const uint32_t size[3])
{
    return snprintf(text, room, "(%u, %u, %u)", number % size[0], number / size[0] % size[1],
                    number / size[0] / size[1]);
}

const char *thread_name(uint32_t block_number, uint32_t number)
{
    static char name[96];
    size_t length = (size_t)put_index(name, sizeof name, number, launch.request.block);
    if (block_number != block->number) {
        length += (size_t)snprintf(name + length, sizeof name - length, " of block ");
        put_index(name + length, sizeof name - length, block_number - 1, launch.request.grid);
    }
    return name;
}
