#include "progress.h"
#include "stopped.h"

#include "check.h"
#include "host/calls.h"
#include "host/interrupt.h"

/* Starting the reclaimer is one of C2's exceptions. */
static const struct host_setup without_reclaimer = {.flags = ASSOC_MANUAL_COLLECT};

static void finish(void)
{
    freezer_close();
    host_close();
    struct freezer_counts counts = freezer_counts();
    printf("ok: %lu freezes, %lu in a call, %lu in one that rebuilds; others built %lu tables\n",
           counts.freezes, counts.in_call, counts.in_rebuild, counts.rebuilds);
}

/* A run goes on past its time until it has shown something. */
static bool goes_on(double end)
{
    struct freezer_counts counts = freezer_counts();
    return now() < end || counts.in_rebuild == 0 || counts.rebuilds == 0;
}

static void at_instructions(const struct options *options, void (*call)(void *, const void *))
{
    freezer_open(options, without_reclaimer, call);
    for (double end = now() + options->seconds; goes_on(end);)
        progress_round(options->threads, AT_ANY_INSTRUCTION);
    finish();
}

static void basic_calls(const struct options *options)
{
    at_instructions(options, call_any_basic);
}

static void all_calls(const struct options *options)
{
    at_instructions(options, call_any);
}

static void callbacks(const struct options *options)
{
    freezer_open(options, without_reclaimer, call_any);
    for (double end = now() + options->seconds; goes_on(end);)
        for (enum event where = 0; where <= ON_DEATH; where++)
            progress_round(options->threads, where);
    finish();
}

static void visit_stopped(const struct options *options)
{
    struct team all = {0, options->threads};
    freezer_open(options, (struct host_setup){0}, call_any);
    call_get_retained(object_at(0), key_at(0));
    for (double end = now() + options->seconds; goes_on(end);) {
        freezer_work(all, 50);
        freezer_freeze(all, AT_ANY_INSTRUCTION, NULL);
        check_stopped_visits();
        freezer_thaw(all);
    }
    finish();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"basic-calls", "at random instructions of set, get and dispose", basic_calls},
        {"all-calls", "at random instructions of every call", all_calls},
        {"callbacks", "inside each callback", callbacks},
        {"visit-stopped", "every thread, and then checks assoc_visit_stopped", visit_stopped},
        {0},
    };
    static const struct program program = {
        .purpose = "Freezes threads in mid-call, and requires that the others finish their calls,\n"
                   "on the same keys and through rebuilds. Each scenario says where it freezes.",
        .default_threads = 3,
        .max_threads = MAX_THREADS,
        .scenarios = scenarios,
    };
    return program_main(&program, argc, argv);
}
