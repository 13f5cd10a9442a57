/* Takes short histories from real threads, each on a new store, and checks every one. */
#include "recorder.h"

#include "check.h"
#include "dice.h"
#include "host/crew.h"
#include "host/field.h"
#include "host/interrupt.h"

#include <sched.h>
#include <string.h>

/* The check is exponential in the number of calls that overlap. */
enum { MAX_RECORDERS = 8 };

static struct shape {
    unsigned keys[WIDTHS]; /* of each object, up to the first 0 */
    unsigned ballast;      /* steps in the field after each call, outside the history */
} shape;
static struct log logs[MAX_RECORDERS];
static struct history_call history[MAX_RECORDERS * LOG_CALLS];

static void yield_at_times(enum event event, void *subject)
{
    (void)event, (void)subject;
    if (here.call && here.call->history && one_in(64))
        sched_yield();
}

static void make_calls(unsigned worker)
{
    static _Atomic uint64_t clock;
    struct log *log = &logs[worker];
    log->thread = worker;
    log->history =
        (struct history){&history[(size_t)worker * LOG_CALLS], 0, LOG_CALLS, .clock = &clock};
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
    size_t histories, calls, overlapped;
};

static void check_one_history(const struct options *options, struct totals *totals)
{
    host_open((struct host_setup){.interlude = yield_at_times});
    crew_start(options, make_calls);
    crew_join();

    size_t count = 0;
    for (const struct log *log = logs; log < logs + options->threads; log++) {
        memmove(history + count, log->history.calls, log->history.count * sizeof *history);
        count += log->history.count;
    }
    CHECK(history_is_linearizable(history, count, stderr), "C1: history %zu", totals->histories);
    totals->histories++;
    totals->calls += count;
    for (size_t i = 0; i < count; i++)
        totals->overlapped += history[i].returned > history[i].invoked + 1;

    /* Assigned values must leave the store before they die. */
    for (unsigned object = 0; object < WIDTHS; object++)
        call_dispose(object_at(object));
    for (struct log *log = logs; log < logs + options->threads; log++)
        while (log->value_count > 0)
            value_release(log->values[--log->value_count]);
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
    printf("ok: %zu histories are linearizable: %zu calls, %zu of them interrupted by another\n",
           totals.histories, totals.calls, totals.overlapped);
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
        .purpose = "Checks that the calls of real threads are linearizable.",
        .default_threads = 4,
        .max_threads = MAX_RECORDERS,
        .scenarios = scenarios,
    };
    return program_main(&program, argc, argv);
}
