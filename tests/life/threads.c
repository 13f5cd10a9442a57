/* Threads that come and go without a word to the library. */
#include "scenario.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t resident_bytes(void)
{
    char line[128];
    FILE *statm = fopen("/proc/self/statm", "r");
    require(statm && fgets(line, sizeof line, statm));
    fclose(statm);
    return strtoul(strchr(line, ' '), NULL, 10) * getpagesize();
}

static void read_and_replace(void)
{
    require(assoc_get_retained(store, OBJECT, KEY) == A);
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    drop(A);
}

static void run_short_threads(size_t count)
{
    while (count--)
        on_another_thread(read_and_replace);
}

SCENARIO_WITH(M3_100000_short_lived_threads_leave_nothing_behind, host_config())
{
    enum { THREADS = 100000, WARM_UP = 100, SMALLEST_RECORD = 16 };
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    run_short_threads(WARM_UP);
    size_t before = resident_bytes();
    run_short_threads(THREADS);
    require(resident_bytes() < before + (size_t)THREADS * SMALLEST_RECORD / 2);
}

static pthread_barrier_t everyone;
static _Thread_local bool displaces;

static void be_displaced_together(void)
{
    pthread_barrier_wait(&everyone);
    if (displaces)
        assoc_dispose(store, OBJECT);
    pthread_barrier_wait(&everyone);
}

static void read_with_the_crowd(size_t thread)
{
    displaces = thread == 0;
    during(RETAIN, 0, be_displaced_together);
    require(assoc_get_retained(store, OBJECT, KEY) == B);
    drop(B);
    populate(thread, 5);
    require_populated(thread, 5);
    depopulate(thread, 5);
}

SCENARIO_WITH(C4_1000_live_threads_are_paid_by_one_writer, host_config())
{
    enum { THREADS = 1000 };
    require(assoc_set(store, OBJECT, KEY, B, ASSOC_RETAIN) == ASSOC_OK);
    disown(B);
    require(!pthread_barrier_init(&everyone, NULL, THREADS));
    on_threads(THREADS, read_with_the_crowd);
}

/* Keys made before and after the library's own, so that theirs run on both sides of its destructor.
 */
static pthread_key_t exit_keys[2];
static uintptr_t exit_rounds;
static size_t destructor_runs;

static void replace_under_the_reader(void)
{
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
}

static void use_while_exiting(pthread_key_t key, uintptr_t rounds_left)
{
    require(assoc_set(store, OBJECT, KEY, B, ASSOC_COPY) == ASSOC_OK);
    during(RETAIN, 0, replace_under_the_reader);
    drop(assoc_get_retained(store, OBJECT, KEY));
    exercise(0, 5);
    destructor_runs++;
    require(!pthread_setspecific(key, (void *)(rounds_left - 1)));
}

static void early_destructor(void *rounds_left)
{
    use_while_exiting(exit_keys[0], (uintptr_t)rounds_left);
}

static void late_destructor(void *rounds_left)
{
    use_while_exiting(exit_keys[1], (uintptr_t)rounds_left);
}

static void first_use_is_at_exit(void)
{
    for (size_t i = 0; i < 2; i++)
        require(!pthread_setspecific(exit_keys[i], (void *)exit_rounds));
}

static void last_use_is_at_exit(void)
{
    exercise(0, 5);
    first_use_is_at_exit();
}

static void use_in_destructors(uintptr_t rounds)
{
    enum { PAIRS = 20 };
    exit_rounds = rounds;
    require(!pthread_key_create(&exit_keys[0], early_destructor));
    open_store(host_config());
    exercise(0, 5);
    require(!pthread_key_create(&exit_keys[1], late_destructor));
    for (size_t i = 0; i < PAIRS; i++) {
        on_another_thread(first_use_is_at_exit);
        on_another_thread(last_use_is_at_exit);
    }
    require(destructor_runs == rounds * PAIRS * 2 * 2);
    assoc_collect(store);
    close_store();
}

SCENARIO_OF(C4_calls_work_from_thread_exit_destructors, use_in_destructors(2))
SCENARIO_OF(C4_calls_work_from_the_last_round_of_destructors,
            use_in_destructors(PTHREAD_DESTRUCTOR_ITERATIONS))

SCENARIO(S1_a_first_create_that_finds_no_thread_key_can_be_repeated)
{
    static pthread_key_t keys[PTHREAD_KEYS_MAX + 1];
    size_t taken = 0;
    while (!pthread_key_create(&keys[taken], NULL))
        taken++;
    for (size_t tries = 0; tries < 2; tries++)
        require(assoc_store_create(&plain_config(), &store) == ASSOC_NO_MEMORY);
    while (taken)
        require(!pthread_key_delete(keys[--taken]));
    create_collect_and_destroy();
}
