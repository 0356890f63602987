/* Creating a simulator, and exchanging messages with its worker process. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "simulator/simulator.h"

#define WORKER_NAME "polygpu-simulator"

static void describe_fault(void *self, char *text, size_t capacity)
{
    pgpu_mock *mock = self;
    os_lock(&mock->mutex);
    (void)snprintf(text, capacity, "%s", text_string(&mock->simulator->fault));
    os_unlock(&mock->mutex);
}

static void find_worker(struct simulator *simulator)
{
    struct text library = {0};
    struct text folder = {0};
    os_library_own_path(&library);
    os_path_folder(text_string(&library), &folder);
    /* The worker's folder relative to the library: in a build tree, and when installed. */
    for (const char *const *place = PGPU_LIST("../simulator/worker", "polygpu");
         *place && !os_path_exists(text_string(&simulator->worker_path)); place++) {
        text_free(&simulator->worker_path);
        text_append(&simulator->worker_path, "%s/%s/" WORKER_NAME, text_string(&folder), *place);
    }
    if (!os_path_exists(text_string(&simulator->worker_path)))
        text_append(&simulator->unavailable_reason, "%s is missing; it is only built for x86-64",
                    text_string(&simulator->worker_path));
    text_free(&library);
    text_free(&folder);
}

static void read_deadline(struct simulator *simulator)
{
    const char *setting = os_getenv("POLYGPU_SIM_DEADLINE");
    simulator->deadline = -1;
    if (setting && (!string_to_real(setting, &simulator->deadline) || !(simulator->deadline > 0)))
        text_append(&simulator->unavailable_reason,
                    "POLYGPU_SIM_DEADLINE=%s is not a number of seconds", setting);
}

static void take_over_calls(pgpu_mock *mock)
{
#define TAKE_OVER(table, slot) mock->tables[table].entries[slot##_index] = (os_function *)sim_##slot
    TAKE_OVER(0, cuModuleLoadData);
    TAKE_OVER(0, cuModuleUnload);
    TAKE_OVER(0, cuModuleGetFunction);
    TAKE_OVER(0, cuModuleGetGlobal);
    TAKE_OVER(0, cuFuncGetAttribute);
    TAKE_OVER(1, nvrtcCreateProgram);
    TAKE_OVER(1, nvrtcCompileProgram);
    TAKE_OVER(1, nvJitLinkComplete);
}

static const struct executor executor = {simulator_allocate, simulator_free, simulator_running,
                                         simulator_advance};

bool simulator_create(pgpu_mock *mock)
{
    struct simulator *simulator = mock->simulator = calloc(1, sizeof *simulator);
    if (!simulator)
        return false;
    const int error = simulator_create_memory(simulator);
    if (error)
        text_append(&simulator->unavailable_reason, "cannot make its device memory: %s",
                    strerror(error));
    if (simulator->unavailable_reason.size == 0)
        read_deadline(simulator);
    if (simulator->unavailable_reason.size == 0)
        find_worker(simulator);
    if (simulator->unavailable_reason.size == 0)
        gxx_find(simulator);

    simulator->hooks = (struct simulation){
        text_string(&simulator->unavailable_reason), text_string(&simulator->compiler),
        text_string(&simulator->compiler_version), describe_fault, simulator_stop};
    mock->driver.simulation = &simulator->hooks;
    mock->executor = &executor;
    take_over_calls(mock);
    return !simulator->unavailable_reason.failed && !simulator->compiler.failed;
}

void simulator_release(struct simulator *simulator)
{
    if (!simulator)
        return;
    worker_stop(&simulator->worker);
    os_close(simulator->memory);
    text_free(&simulator->unavailable_reason);
    text_free(&simulator->compiler);
    text_free(&simulator->compiler_version);
    text_free(&simulator->worker_path);
    text_free(&simulator->fault);
    free(simulator);
}

bool simulator_send(pgpu_mock *mock, struct request request, const struct text *body)
{
    struct simulator *simulator = mock->simulator;
    (void)snprintf(request.stamp, sizeof request.stamp, WORKER_STAMP);
    if (!simulator->worker.process && request.kind == REQUEST_LOAD)
        worker_start(PGPU_LIST(text_string(&simulator->worker_path)), simulator->memory,
                     OS_PROCESS_TOOL, &simulator->worker);
    if (simulator->worker.process &&
        message_send(simulator->worker.channel, &request, sizeof request, body))
        return true;
    worker_stop(&simulator->worker);
    return false;
}

void simulator_receive(pgpu_mock *mock, struct reply *reply, struct text *body)
{
    struct simulator *simulator = mock->simulator;
    if (simulator->worker.process &&
        message_receive(simulator->worker.channel, reply, sizeof *reply, body)) {
        reply->what[sizeof reply->what - 1] = '\0';
        return;
    }
    text_free(body);
    *reply = (struct reply){.code = CUHIP_LAUNCH_FAILED};
    (void)snprintf(reply->what, sizeof reply->what, "the process %s has ended, or did not start",
                   text_string(&simulator->worker_path));
    worker_stop(&simulator->worker);
}
