/* Writers that retire tables faster than they can be freed. */
#include "scenario.h"

#include <sys/resource.h>

enum { MIB = 1 << 20, BOUND = 96 * MIB };

static long sleeps(void)
{
    struct rusage usage;
    require(!getrusage(RUSAGE_THREAD, &usage));
    return usage.ru_nvcsw;
}

static void retire_up_to(size_t bytes)
{
    while (stats_of(store).retired_bytes < bytes)
        live(0, 108);
}

/* A writer pauses once for each 16 KiB past 16 MiB, and a call that retires nothing never does. */
SCENARIO(M5_the_backlog_is_bounded_beside_a_slow_reader)
{
    open_store(plain_config());
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_ASSIGN) == ASSOC_OK);
    stall_a_reader();
    retire_up_to((size_t)18 * MIB);
    long before = sleeps();
    retire_up_to((size_t)20 * MIB);
    require(sleeps() - before >= 64);

    before = sleeps();
    for (size_t i = 0; i < 1000; i++)
        require(assoc_set(store, OBJECT, KEY, i % 2 ? A : B, ASSOC_ASSIGN) == ASSOC_OK);
    require(sleeps() - before < 64);
    resume_the_reader();
    wait_until(nothing_is_retired);
    close_store();
}

static void live_many_lives(size_t lane)
{
    static const size_t keys[] = {3, 18, 108};
    for (size_t i = 0; i < 1500; i++) {
        live(lane, keys[i % COUNT(keys)]);
        require(allocated_bytes() < BOUND);
    }
}

SCENARIO(M5_the_backlog_is_bounded_with_64_writers)
{
    open_store(host_config());
    on_threads(64, live_many_lives);
    close_store();
}
