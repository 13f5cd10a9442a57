#include "crew.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

static struct {
    struct options options;
    void (*life)(unsigned worker);
    void (*step)(unsigned worker);
    pthread_t threads[MAX_THREADS];
    pthread_barrier_t start;
    atomic_bool time_is_up;
} crew;

pthread_t thread_start(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, routine, argument);
    CHECK(!failure, "cannot start a thread: %s", strerror(failure));
    return thread;
}

static void *live(void *argument)
{
    unsigned worker = (unsigned)(uintptr_t)argument;
    dice_seed(crew.options.seed, worker);
    interrupt_attach();
    pthread_barrier_wait(&crew.start);
    crew.life(worker);
    interrupt_detach();
    return NULL;
}

void crew_start(const struct options *options, void (*life)(unsigned worker))
{
    crew.options = *options;
    crew.life = life;
    pthread_barrier_init(&crew.start, NULL, options->threads + 1);
    for (uintptr_t i = 0; i < options->threads; i++)
        crew.threads[i] = thread_start(live, (void *)i);
    pthread_barrier_wait(&crew.start);
}

void crew_join(void)
{
    for (unsigned i = 0; i < crew.options.threads; i++)
        pthread_join(crew.threads[i], NULL);
    pthread_barrier_destroy(&crew.start);
}

enum { TURN_NANOSECONDS = 100000, LEAST_CALLS = 10000 };

static void yield_turn(void)
{
    sched_yield();
    crew_take_short_turns();
}

void crew_take_short_turns(void)
{
    interrupt_after(TURN_NANOSECONDS, yield_turn);
}

static void repeat_step(unsigned worker)
{
    crew_take_short_turns();
    do
        crew.step(worker);
    while (!atomic_load_explicit(&crew.time_is_up, memory_order_relaxed));
}

void crew_repeat(const struct options *options, void (*step)(unsigned worker))
{
    crew.step = step;
    atomic_store_explicit(&crew.time_is_up, false, memory_order_relaxed);
    crew_start(options, repeat_step);
    pause_for(options->seconds);
    /* On a loaded machine the time may pass with next to nothing done. */
    while (tally_total(TALLY_CALLS) < LEAST_CALLS)
        pause_for(0.01);
    atomic_store_explicit(&crew.time_is_up, true, memory_order_relaxed);
    crew_join();
}
