/* Threads, and what they wait with. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os.h"

/* PTHREAD_MUTEX_INITIALIZER is all zeros on Linux. */
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(os_mutex), "a mutex has room");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(os_condition), "a condition has room");
_Static_assert(sizeof(pthread_t) == sizeof(os_thread), "a thread has room");

void os_mutex_init(os_mutex *mutex)
{
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void os_mutex_destroy(os_mutex *mutex)
{
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

bool os_try_lock(os_mutex *mutex)
{
    return pthread_mutex_trylock((pthread_mutex_t *)mutex) == 0;
}

void os_lock(os_mutex *mutex)
{
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void os_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void os_condition_init(os_condition *condition)
{
    pthread_cond_init((pthread_cond_t *)condition, NULL);
}

void os_condition_destroy(os_condition *condition)
{
    pthread_cond_destroy((pthread_cond_t *)condition);
}

void os_condition_wait(os_condition *condition, os_mutex *mutex)
{
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void os_condition_signal(os_condition *condition)
{
    pthread_cond_signal((pthread_cond_t *)condition);
}

int os_thread_start(void *(*run)(void *), void *argument, os_thread *thread)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create((pthread_t *)thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

void os_thread_join(os_thread thread)
{
    pthread_join((pthread_t)thread, NULL);
}

void os_yield(void)
{
    sched_yield();
}

size_t os_processor_count(void)
{
    cpu_set_t allowed;
    const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

uintptr_t os_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

static pthread_once_t process_once = PTHREAD_ONCE_INIT;
static pthread_key_t slot_key;
static bool has_slot_key;
_Atomic(unsigned) os_generation;

static void count_fork(void)
{
    os_generation++;
}

static void set_up_process(void)
{
    has_slot_key = pthread_key_create(&slot_key, free) == 0;
    pthread_atfork(NULL, NULL, count_fork);
    os_generation = 1;
}

char *os_thread_slot_swap(char **memory)
{
    pthread_once(&process_once, set_up_process);
    char *before = has_slot_key ? pthread_getspecific(slot_key) : NULL;
    if (!has_slot_key || pthread_setspecific(slot_key, *memory) != 0) {
        free(*memory);
        *memory = NULL;
    }
    return before;
}

unsigned os_process_generation(void)
{
    if (os_generation == 0)
        pthread_once(&process_once, set_up_process);
    return os_generation;
}
