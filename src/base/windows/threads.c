/* Threads, and what they wait with. */
#include <process.h>

#include "base/windows/win32.h"

_Static_assert(sizeof(SRWLOCK) <= sizeof(os_mutex), "a mutex has room");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(os_condition), "a condition has room");

void os_mutex_init(os_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void os_mutex_destroy(os_mutex *mutex)
{
    (void)mutex;
}

bool os_try_lock(os_mutex *mutex)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_lock(os_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_unlock(os_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void os_condition_init(os_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void os_condition_destroy(os_condition *condition)
{
    (void)condition;
}

void os_condition_wait(os_condition *condition, os_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void os_condition_signal(os_condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

struct start {
    void *(*run)(void *);
    void *argument;
};

static unsigned run_thread(void *given)
{
    const struct start start = *(struct start *)given;
    free(given);
    start.run(start.argument);
    return 0;
}

int os_thread_start(void *(*run)(void *), void *argument, os_thread *thread)
{
    struct start *start = malloc(sizeof *start);
    if (!start)
        return ENOMEM;
    *start = (struct start){run, argument};
    if ((*thread = _beginthreadex(NULL, 0, run_thread, start, 0, NULL)))
        return 0;
    free(start);
    return EAGAIN;
}

void os_thread_join(os_thread thread)
{
    WaitForSingleObject((HANDLE)thread, INFINITE);
    CloseHandle((HANDLE)thread);
}

void os_yield(void)
{
    SwitchToThread();
}

size_t os_processor_count(void)
{
    DWORD_PTR allowed = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &(DWORD_PTR){0});
    /* A process that spans several groups of processors has no mask. */
    return allowed ? (size_t)__builtin_popcountll(allowed)
                   : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uintptr_t os_thread_id(void)
{
    return GetCurrentThreadId();
}

static DWORD slot;

static void free_slot(void *memory)
{
    free(memory);
}

/* Threads that end call back into this library, so it must never be unloaded. */
static BOOL make_slot(INIT_ONCE *once, void *unused, void **result)
{
    (void)once, (void)unused, (void)result;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)&slot, &(HMODULE){NULL});
    slot = FlsAlloc(free_slot);
    return true;
}

char *os_thread_slot_swap(char **memory)
{
    static INIT_ONCE once;
    InitOnceExecuteOnce(&once, make_slot, NULL, NULL);
    char *before = FlsGetValue(slot);
    if (!FlsSetValue(slot, *memory)) {
        free(*memory);
        *memory = NULL;
    }
    return before;
}

/* Nothing forks. */
_Atomic(unsigned) os_generation = 1;

unsigned os_process_generation(void)
{
    return os_generation;
}
