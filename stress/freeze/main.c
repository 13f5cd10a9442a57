#include "freezer.h"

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

enum { BASIC, ALL };

static void at_instructions(const struct options *options)
{
    freezer_open(options, without_reclaimer, options->variant == BASIC ? call_any_basic : call_any);
    for (double end = now() + options->seconds; goes_on(end);)
        progress_round(options->threads, AT_ANY_INSTRUCTION);
    finish();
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
    enum { DEFAULT_THREADS = 3 };
    static const struct scenario scenarios[] = {
        {"basic-calls", "at random instructions of set, get and dispose", .run = at_instructions,
         BASIC},
        {"all-calls", "at random instructions of every call", .run = at_instructions, ALL},
        {"callbacks", "inside each callback", .run = callbacks},
        {"visit-stopped", "every thread, and then checks assoc_visit_stopped",
         .run = visit_stopped},
        {0},
    };
    const char *purpose =
        "Freezes threads in mid-call, and requires that the others finish their calls,\n"
        "on the same keys and through rebuilds. Each scenario says where it freezes.";
    return program_main(purpose, DEFAULT_THREADS, MAX_THREADS, scenarios, argc, argv);
}
