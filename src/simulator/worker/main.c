/* The worker's entry point, which serves the simulator's requests until the channel closes. */
#include <stdio.h>
#include <string.h>

#include "base/worker.h"
#include "simulator/worker/worker.h"

static void load(const struct request *request, struct text *message, struct reply *reply)
{
    const char *missing = module_load(request, message);
    if (!missing)
        return;
    reply->code = CUHIP_INVALID_CODE;
    (void)snprintf(reply->what, sizeof reply->what,
                   "the source uses '%s', which neither it nor the simulator defines", missing);
    module_unload(request->module);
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
    memory_map();
    threads_prepare();
    locals_prepare();
    faults_catch();

    do {
        struct reply reply = {0};
        if (request.kind == REQUEST_LOAD)
            load(&request, &message, &reply);
        else if (request.kind == REQUEST_LAUNCH)
            reply.seconds = launch_run(&request, &message);
        else if (request.kind == REQUEST_UNLOAD)
            module_unload(request.module);
        if (request.kind <= REQUEST_LAUNCH)
            message_send(WORKER_CHANNEL, &reply, sizeof reply, &launch.output);
        text_free(&launch.output);
    } while (message_receive(WORKER_CHANNEL, &request, sizeof request, &message));
    return 0;
}
