/* Measures memory under the default allocator. Each figure is the rise since before the store was
 * created. */
#include "experiment.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { SOME_OBJECTS = 200000, REPLACEMENTS = 100 };
enum { LIVE_IN_CHURN = 1000, CHURN_MS = 1000, SAMPLE_US = 2000 };

static void report_usage(const char *state, struct usage usage)
{
    char figure[32];
    snprintf(figure, sizeof figure, "%s_in_use", state);
    report(figure, usage.in_use);
    snprintf(figure, sizeof figure, "%s_resident", state);
    report(figure, usage.resident);
}

static void report_full(unsigned objects)
{
    settle();
    report_usage("full", memory_usage());
    report("objects", objects);
}

static void footprint(unsigned objects)
{
    open_store((assoc_config){0});
    report_usage("empty", memory_usage());
    fill(objects, 1);
    report_full(objects);
    for (unsigned i = 0; i < objects; i++)
        dispose(i);
    settle();
    report_usage("disposed", memory_usage());
    contender.collect(store);
    report_usage("collected", memory_usage());
    values_destroy(values, MOST_THREADS);
}

static void with_keys(unsigned keys)
{
    open_store((assoc_config){0});
    fill(SOME_OBJECTS, keys);
    report_full(SOME_OBJECTS);
}

static void with_objects(unsigned objects)
{
    open_store((assoc_config){0});
    fill(objects, 2);
    report_full(objects);
}

/* An object drawn at random dies, and one at a new address takes its place. */
static void replaced(unsigned objects)
{
    uint64_t *live = allocate_lines(objects, sizeof *live), random = 1;
    for (unsigned i = 0; i < objects; i++)
        live[i] = i;
    open_store((assoc_config){0});
    fill(objects, 1);
    for (uint64_t born = objects; born < (REPLACEMENTS + 1ULL) * objects; born++) {
        uint64_t *place = &live[random_below(&random, objects)];
        dispose(*place);
        set(*place = born, 0, values);
    }
    report_full(objects);
    free(live);
}

static bool churn_keys;
static unsigned churners;
static atomic_bool stop;

static void add(uint64_t name, struct value *value)
{
    set(churn_keys ? 0 : name, churn_keys ? name : 0, value);
}

static void drop(uint64_t name)
{
    if (churn_keys)
        set(0, name, NULL);
    else
        dispose(name);
}

/* The threads deal out the names between them, and none is used twice. */
static void churn(unsigned thread)
{
    uint64_t oldest = thread, next = oldest;
    for (; next < LIVE_IN_CHURN; next += churners)
        add(next, &values[thread]);
    for (; !stop; next += churners, oldest += churners) {
        add(next, &values[thread]);
        drop(oldest);
    }
    for (; oldest < next; oldest += churners)
        drop(oldest);
}

static void addresses(unsigned threads)
{
    REQUIRE(threads <= LIVE_IN_CHURN);
    churners = threads;
    open_store((assoc_config){0});
    struct crowd *crowd = crowd_start(threads, churn);
    struct usage peak = {0};
    for (uint64_t end = now_ns() + CHURN_MS * 1000000ULL; now_ns() < end; usleep(SAMPLE_US)) {
        struct usage now = memory_usage();
        peak = (struct usage){fmax(peak.in_use, now.in_use), fmax(peak.resident, now.resident)};
    }
    stop = true;
    crowd_join(crowd);
    report_usage("peak", peak);
    values_destroy(values, MOST_THREADS);
}

static void keys(unsigned threads)
{
    churn_keys = true;
    addresses(threads);
}

const struct experiment experiments[] = {
    {"footprint", footprint},
    {"with_keys", with_keys},
    {"with_objects", with_objects},
    {"replaced", replaced},
    {"addresses", addresses},
    {"keys", keys},
    {0},
};
