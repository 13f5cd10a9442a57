/* Threads come and go, and so their logs and hazard pointers are handed on. */
#include "scenarios.h"

#include <limits.h>

static pthread_key_t farewell_key;

/* Asks to run a second time, which is after the library's own destructors have run once. */
static void farewell(void *again)
{
    for (int i = 0; i < 4; i++)
        jostle();
    if (again == &farewell_key)
        pthread_setspecific(farewell_key, &store);
}

static void *short_life(void *seed)
{
    dice_seed((uintptr_t)seed, 0);
    if (one_in(2))
        pthread_setspecific(farewell_key, &farewell_key);
    for (unsigned calls = roll(32); calls > 0; calls--)
        jostle();
    return NULL;
}

static void thread_churn_step(unsigned worker)
{
    (void)worker;
    pthread_t thread = thread_start(short_life, (void *)(uintptr_t)roll(INT_MAX));
    for (int i = 0; i < 32; i++)
        jostle();
    /* ThreadSanitizer runs a handler at once during a join, even inside its own free(), and then
     * deadlocks. */
    interrupt_defer(true);
    pthread_join(thread, NULL);
    interrupt_defer(false);
}

void stress_thread_churn(const struct options *options)
{
    CHECK(pthread_key_create(&farewell_key, farewell) == 0, "no thread-specific key");
    run_steps(options, (struct host_setup){0}, thread_churn_step);
    pthread_key_delete(farewell_key);
}
