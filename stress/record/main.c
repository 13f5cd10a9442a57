/* Records short histories from real threads, each on a new store, and checks every one. */
#include "recorder.h"

#include "check.h"
#include "dice.h"
#include "host/crew.h"
#include "host/field.h"
#include "host/interrupt.h"

#include <string.h>

/* The check is exponential in the number of calls that overlap. */
enum { MAX_RECORDERS = 8 };

static struct shape {
    unsigned keys[WIDTHS]; /* of each object, up to the first 0 */
    unsigned ballast;      /* unrecorded steps in the field, after each call */
} shape;
static struct log logs[MAX_RECORDERS];

static void record(unsigned worker)
{
    struct log *log = &logs[worker];
    log->thread = worker;
    log->call_count = 0;
    unsigned objects = 0;
    while (objects < WIDTHS && shape.keys[objects])
        objects++;
    crew_take_short_turns();
    for (unsigned object = 0; recorder_call(log, object, shape.keys[object]);) {
        for (unsigned i = 0; i < shape.ballast; i++)
            field_work(field_claim());
        if (shape.ballast && worker == 0 && one_in(LOG_CALLS / 2))
            assoc_collect(store);
        if (one_in(8))
            object = roll(objects);
    }
}

struct totals {
    size_t histories, records, overlapped;
};

static void check_one_history(const struct options *options, struct totals *totals)
{
    static struct history_call history[MAX_RECORDERS * LOG_CALLS];
    host_open((struct host_setup){.interlude = recorder_observe});
    crew_start(options, record);
    crew_join();

    size_t count = 0;
    for (const struct log *log = logs; log < logs + options->threads; log++) {
        memcpy(history + count, log->calls, log->call_count * sizeof *history);
        count += log->call_count;
    }
    CHECK(history_is_linearizable(history, count, stderr), "C1: history %zu", totals->histories);
    totals->histories++;
    totals->records += count;
    for (size_t i = 0; i < count; i++)
        totals->overlapped += history[i].returned > history[i].invoked + 1;

    /* Assigned values must leave the store before they die. */
    for (unsigned object = 0; object < WIDTHS; object++)
        call_dispose(object_at(object));
    for (unsigned i = 0; i < options->threads; i++)
        recorder_drop_values(&logs[i]);
    host_close();
}

static void check_histories(const struct options *options, struct shape chosen)
{
    shape = chosen;
    struct options round = *options;
    struct totals totals = {0};
    /* Histories in which nothing overlaps would prove nothing. */
    for (double end = now() + options->seconds; now() < end || !totals.overlapped; round.seed++)
        check_one_history(&round, &totals);
    printf("ok: %zu histories are linearizable: %zu records, %zu of them interrupted by another\n",
           totals.histories, totals.records, totals.overlapped);
}

static void one_key(const struct options *options)
{
    check_histories(options, (struct shape){.keys = {1}});
}

static void two_keys(const struct options *options)
{
    check_histories(options, (struct shape){.keys = {2}});
}

static void three_keys(const struct options *options)
{
    check_histories(options, (struct shape){.keys = {3}});
}

static void many_keys(const struct options *options)
{
    check_histories(options, (struct shape){.keys = {HISTORY_KEYS}});
}

static void resize(const struct options *options)
{
    check_histories(options, (struct shape){.keys = {1, 2, 3, HISTORY_KEYS}, .ballast = 2});
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"one-key", "every call, on one object with one key", one_key},
        {"two-keys", "the same, with as many keys as an object holds inline", two_keys},
        {"three-keys", "the same, with just enough keys to need a record", three_keys},
        {"many-keys", "the same, with enough keys to resize the record", many_keys},
        {"resize", "all four objects, while other objects resize their shards", resize},
        {0},
    };
    static const struct program program = {
        .purpose = "Records the calls of real threads, and checks that they are linearizable.",
        .default_threads = 4,
        .max_threads = MAX_RECORDERS,
        .scenarios = scenarios,
    };
    return program_main(&program, argc, argv);
}
