/* Takes short histories from real threads, each on a new store, and checks every one. */
#include "host/calls.h"
#include "host/crew.h"
#include "recorder.h"

#include <sched.h>
#include <string.h>

/* The check is exponential in the number of calls that overlap. */
enum { MAX_RECORDERS = 8 };
/* Each recorder has two objects of its own. */
enum { FIRST_TWIN = FIELD_START - 2 * MAX_RECORDERS, TWIN_KEYS = 8 };

static struct shape {
    unsigned keys[WIDTHS]; /* of each object, up to the first 0 */
    unsigned ballast;      /* steps in the field after each call, outside the history */
} shape;
static struct log logs[MAX_RECORDERS];
static struct history_call history[(MAX_RECORDERS + 1) * LOG_CALLS];
static _Atomic uint64_t ticks;

static void yield_at_times(enum event event, void *subject)
{
    (void)event, (void)subject;
    if (here.call && here.call->history && one_in(64))
        sched_yield();
}

static void make_calls(unsigned worker)
{
    struct log *log = &logs[worker];
    log->thread = worker;
    log->history =
        (struct history){&history[(size_t)worker * LOG_CALLS], 0, LOG_CALLS, .clock = &ticks};
    log->alone = !shape.ballast;
    obituaries = &log->history;
    unsigned objects = 0;
    while (objects < WIDTHS && shape.keys[objects])
        objects++;
    crew_take_short_turns();
    for (unsigned object = 0; recorder_call(log, object, 0, shape.keys[object]);) {
        unsigned side = roll(2), twins = FIRST_TWIN + 2 * worker;
        if (shape.ballast && one_in(4))
            recorder_call(log, twins + side, twins + !side, TWIN_KEYS);
        for (unsigned i = 0; i < shape.ballast; i++)
            field_work(field_claim());
        if (shape.ballast && worker == 0 && one_in(LOG_CALLS / 2))
            assoc_collect(store);
        if (one_in(8))
            object = roll(objects);
    }
}

/* With the recorders gone, this is a safepoint. */
static size_t rewrite_and_look(size_t count)
{
    struct history end = {history, count, COUNT(history), .clock = &ticks};
    struct sighting seen[HISTORY_KEYS];
    for (unsigned step = 0; step < 2 * WIDTHS; step++)
        call_make(&(struct call){step % 2 ? CALL_VISIT : CALL_REWRITE,
                                 .object = object_at(step / 2), .history = &end,
                                 .visit = &(struct visit){step / 2, 1, HISTORY_KEYS, .seen = seen,
                                                          .judge = any_verdict}});
    return end.count;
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
    count = rewrite_and_look(count);
    CHECK(history_is_linearizable(history, count, stderr), "C1: history %zu", totals->histories);
    totals->histories++;
    totals->calls += count;
    for (size_t i = 0; i < count; i++)
        totals->overlapped +=
            history[i].kind <= CALL_DISPOSE && history[i].returned > history[i].invoked + 1;

    /* Assigned values must leave the store before they die. */
    for (unsigned object = 0; object < WIDTHS; object++)
        call_dispose(object_at(object));
    for (unsigned twin = 0; twin < 2 * MAX_RECORDERS; twin++)
        call_dispose(object_at(FIRST_TWIN + twin));
    for (struct log *log = logs; log < logs + options->threads; log++) {
        while (log->value_count > 0)
            value_release(log->values[--log->value_count]);
        value_release(log->target);
        log->target = NULL;
    }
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

static void one_object(const struct options *options)
{
    check_histories(options, (struct shape){.keys = {options->variant}});
}

static void resize(const struct options *options)
{
    check_histories(options, (struct shape){.keys = {1, 2, 3, 8, 16, HISTORY_KEYS}, .ballast = 2});
}

int main(int argc, char **argv)
{
    enum { DEFAULT_THREADS = 4 };
    static const struct scenario scenarios[] = {
        {"one-key", "every call, on one object with one key", .run = one_object, 1},
        {"two-keys", "the same, with as many keys as an object holds inline", .run = one_object, 2},
        {"three-keys", "the same, with just enough keys to need an array", .run = one_object, 3},
        {"eight-keys", "the same, with enough keys to change arrays", .run = one_object, 8},
        {"many-keys", "the same, with enough keys to need a record", .run = one_object,
         HISTORY_KEYS},
        {"resize", "six objects, and some that move, while others resize their shards",
         .run = resize},
        {0},
    };
    const char *purpose = "Checks that the calls of real threads are linearizable.";
    return program_main(purpose, DEFAULT_THREADS, MAX_RECORDERS, scenarios, argc, argv);
}
