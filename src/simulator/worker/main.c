/* The worker's entry point, which serves the simulator's requests until the channel closes. */
#include <stdio.h>
#include <string.h>

#include "base/worker.h"
#include "simulator/worker/tracking.h"

static void load(const struct request *request, struct text *message)
{
    struct text body = {0};
    const char *missing = module_load(request, message);
    if (missing) {
        const struct report report = report_make(
            (struct fault){.code = CUHIP_INVALID_CODE},
            "the source uses '%s', which neither it nor the simulator defines", missing);
        text_append_bytes(&body, &report, sizeof report);
        module_unload(request->module);
    }
    const struct reply reply = {.report_count = missing != NULL};
    message_send(WORKER_CHANNEL, &reply, sizeof reply, &body);
    text_free(&body);
}

static void run(const struct request *request, const struct text *message)
{
    const struct reply reply = {.seconds = launch_run(request, message)};
    message_send(WORKER_CHANNEL, &reply, sizeof reply, &output);
    text_free(&output);
}

static void send_footprint(void)
{
    struct text body = {0};
    struct reply reply = {0};
    for (size_t use = 0; use < USE_COUNT; use++)
        reply.stretch_counts[use] = effects_list((enum use)use, &body);
    must(body.failed ? NULL : &body);
    message_send(WORKER_CHANNEL, &reply, sizeof reply, &body);
    text_free(&body);
}

int main(void)
{
    struct request request;
    struct text message = {0};
    if (!message_receive(WORKER_CHANNEL, &request, sizeof request, &message) ||
        strncmp(request.stamp, WORKER_STAMP, sizeof request.stamp) != 0) {
        (void)fputs("This is a part of the simulator of " WORKER_STAMP ".\n", stderr);
        return 2;
    }
    shared_prepare();
    memory_map();
    threads_prepare();
    locals_prepare();
    signals_catch();

    do {
        if (request.kind == REQUEST_LOAD)
            load(&request, &message);
        else if (request.kind == REQUEST_LAUNCH)
            run(&request, &message);
        else if (request.kind == REQUEST_FOOTPRINT)
            send_footprint();
        else if (request.kind == REQUEST_UNLOAD)
            module_unload(request.module);
    } while (message_receive(WORKER_CHANNEL, &request, sizeof request, &message));
    return 0;
}
