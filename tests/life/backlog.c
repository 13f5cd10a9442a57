/* Writers that retire tables faster than they can be freed, and the memory that comes back. */
#include "scenario.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIB = 1 << 20, BOUND = 96 * MIB };

static void retire_up_to(size_t bytes)
{
    while (stats_of(store).retired_bytes < bytes)
        live(0, 108);
}

/* A writer pauses once for each 16 KiB past 16 MiB, and no more when it has stopped retiring. */
SCENARIO_WITH(M5_the_backlog_is_bounded_beside_a_slow_reader, plain_config())
{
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
    WAIT_UNTIL(nothing_is_retired());
}

/* A call pauses once at most, so later sets on the slow path pay for the rest of a large table. The
 * key at which a table is outgrown depends on the hash's seed, so they get as many keys again. */
SCENARIO_WITH(M5_a_large_table_costs_many_pauses_under_a_backlog, plain_config())
{
    enum { KEYS = 12000 };
    stall_a_reader();
    retire_up_to((size_t)18 * MIB);
    size_t before = stats_of(store).retired_bytes;
    long slept = sleeps();
    set_keys(OBJECT, 0, KEYS, A, ASSOC_ASSIGN);
    size_t units = (stats_of(store).retired_bytes - before) / (16 << 10);
    set_keys(OBJECT, KEYS, (size_t)2 * KEYS, A, ASSOC_ASSIGN);
    size_t pauses = (size_t)(sleeps() - slept);
    CHECK(units >= 32 && 4 * pauses >= 3 * units, "%zu pauses for %zu units", pauses, units);
    resume_the_reader();
}

static void remove_nothing(void)
{
    long before = sleeps();
    for (size_t object = 1000; object < 2000; object++) {
        require(assoc_remove_all(store, object_at(object)) == ASSOC_OK);
        assoc_dispose(store, object_at(object));
    }
    require(sleeps() - before < 8);
}

/* Threads share bins, so there are enough to meet the one that retired the large table. */
SCENARIO_WITH(D3_removing_nothing_does_not_pause_under_a_backlog, plain_config())
{
    set_keys(OBJECT, 0, 25000, A, ASSOC_ASSIGN);
    assoc_collect(store);
    stall_a_reader();
    retire_up_to((size_t)17 * MIB);
    assoc_dispose(store, OBJECT);
    retire_up_to(stats_of(store).retired_bytes + MIB / 2);
    for (size_t thread = 0; thread < 64; thread++)
        on_another_thread(remove_nothing);
    resume_the_reader();
}

static size_t resident_bytes(void)
{
    char line[128] = "";
    FILE *statm = fopen("/proc/self/statm", "r");
    require(statm && fgets(line, sizeof line, statm) && !fclose(statm));
    return strtoul(strchr(line, ' '), NULL, 10) * (size_t)getpagesize();
}

SCENARIO_WITH(M3_a_collect_returns_the_pages_of_10_million_objects, plain_config())
{
    enum { OBJECTS = 10000000 };
    size_t at_first = resident_bytes();
    for (size_t object = 0; object < OBJECTS; object++)
        require(assoc_set(store, object_at(object), KEY, A, ASSOC_ASSIGN) == ASSOC_OK);
    size_t peak = resident_bytes() - at_first;
    for (size_t object = 0; object < OBJECTS; object++)
        assoc_dispose(store, object_at(object));
    assoc_collect(store);
    size_t left = resident_bytes() - at_first;
    printf("%zu MiB of %zu stay resident\n", left / MIB, peak / MIB);
    require(left < peak / 10);
}

/* As in a collector's sweep, with a thread stopped in a get. Pausing would save no memory. */
SCENARIO_WITH(M5_removals_that_replace_nothing_do_not_pause, plain_config())
{
    enum { OBJECTS = 100000, KEYS = 9 };
    for (size_t object = 0; object < OBJECTS; object++)
        set_keys(object_at(object), 0, KEYS, A, ASSOC_ASSIGN);
    stall_a_reader();
    long before = sleeps();
    for (size_t object = 0; object < OBJECTS; object++)
        assoc_dispose(store, object_at(object));
    require(sleeps() - before < 64 && stats_of(store).retired_bytes > (size_t)24 * MIB);
    resume_the_reader();
}

static atomic_bool reader_resumed;
static size_t crowd_keys;

/* The first thread holds up the grace period, for as long as a crowded scheduler might. */
static void crowd_in(size_t lane)
{
    if (lane == 0) {
        sleep(1);
        size_t retired = stats_of(store).retired_bytes;
        CHECK(retired < BOUND, "%zu MiB are retired", retired / MIB);
        reader_resumed = true;
        resume_the_reader();
    }
    while (!reader_resumed)
        live(lane, crowd_keys);
}

SCENARIO_WITH(M5_the_backlog_is_bounded_with_1000_writers, plain_config())
{
    crowd_keys = 108;
    stall_a_reader();
    on_threads(1000, crowd_in);
}

SCENARIO_WITH(M5_the_backlog_is_bounded_with_large_tables, plain_config())
{
    crowd_keys = 20000;
    stall_a_reader();
    on_threads(17, crowd_in);
}

static void live_many_lives(size_t lane)
{
    static const size_t keys[] = {3, 18, 108};
    for (size_t i = 0; i < 1500; i++) {
        live(lane, keys[i % COUNT(keys)]);
        require(allocated_bytes() < BOUND);
    }
}

SCENARIO_WITH(M5_the_backlog_is_bounded_with_64_writers, host_config())
{
    on_threads(64, live_many_lives);
}
