/* The gate, which holds a stream back until all the timed work is enqueued. A gate is a wait, on a
 * stream, for a word of pinned memory to reach a number. Anything that blocks while the gate is
 * closed would deadlock: a pipeline's own wait, or another thread's call that takes the driver's
 * lock and waits for the device. So a watchdog thread opens a gate that stays closed too long. */
#include "timing/timing.h"

static _Atomic(uint32_t) *word_of(const struct gatekeeper *keeper)
{
    return keeper->device->gate.word.native_data;
}

/* Opens gate `number`. Returns whether that gate was still closed. */
static bool try_open(struct gatekeeper *keeper, uint32_t number)
{
    return atomic_compare_exchange_strong(word_of(keeper), &(uint32_t){number - 1}, number);
}

static void *run_watchdog(void *user)
{
    const double timeout_seconds = 0.25;
    const int polls = 5;
    struct gatekeeper *keeper = user;
    uint32_t seen = keeper->closed;
    for (int unchanged = 0; !os_channel_wait(keeper->alarm[0], timeout_seconds / polls);) {
        const uint32_t closed = keeper->closed;
        unchanged = closed == seen ? unchanged + 1 : 0;
        seen = closed;
        if (unchanged >= polls && try_open(keeper, seen))
            keeper->forced = true;
    }
    return NULL;
}

static bool make_word(pgpu_device *device)
{
    pgpu_host_buffer *word = &device->gate.word;
    if (word->native_data)
        return true;
    *word = (pgpu_host_buffer){.device = device, .size = sizeof(uint32_t)};
    error_mute();
    const bool made = device->vtable->host_create(word) == PGPU_OK;
    error_unmute();
    if (made)
        *(uint32_t *)word->native_data = 0;
    return made;
}

bool gate_acquire(pgpu_device *device, struct gatekeeper *keeper)
{
    if (!(device->info.features & PGPU_FEATURE_GATES) || atomic_exchange(&device->gate.taken, true))
        return false;
    keeper->device = device;
    if (make_word(device) && os_channel_create(keeper->alarm) == 0) {
        keeper->closed = *word_of(keeper);
        if (os_thread_start(run_watchdog, keeper, &keeper->watchdog) == 0)
            return true;
        os_close(keeper->alarm[0]);
        os_close(keeper->alarm[1]);
    }
    keeper->device = NULL;
    device->gate.taken = false;
    return false;
}

void gate_release(struct gatekeeper *keeper)
{
    if (!keeper->device)
        return;
    os_channel_write(keeper->alarm[1], "", 1);
    os_thread_join(keeper->watchdog);
    os_close(keeper->alarm[0]);
    os_close(keeper->alarm[1]);
    keeper->device->gate.taken = false;
}

bool gate_close(struct gatekeeper *keeper, pgpu_stream *stream)
{
    pgpu_device *device = keeper->device;
    error_mute();
    const pgpu_status status =
        device->vtable->stream_gate(stream, &device->gate.word, ++keeper->closed);
    error_unmute();
    return status == PGPU_OK;
}

void gate_open(struct gatekeeper *keeper)
{
    if (keeper->device)
        try_open(keeper, keeper->closed);
}
