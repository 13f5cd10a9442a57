#include "freezer.h"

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

enum { BASIC = 1, IN_CALLBACKS = 2, MANUAL = 4 };

static void progress(const struct options *options)
{
    struct host_setup setup = {.flags = options->variant & MANUAL ? ASSOC_MANUAL_COLLECT : 0};
    freezer_open(options, setup, options->variant & BASIC ? call_any_basic : call_any);
    bool in_callbacks = options->variant & IN_CALLBACKS;
    for (double end = now() + options->seconds; goes_on(end);)
        for (enum event where = 0; where <= ON_DEATH; where++)
            progress_round(options->threads, in_callbacks ? where : AT_ANY_INSTRUCTION);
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
        {"basic-calls", "at random instructions of set, get and dispose", .run = progress, BASIC},
        {"all-calls", "at random instructions of every call", .run = progress, 0},
        {"callbacks", "inside each callback", .run = progress, IN_CALLBACKS},
        {"manual-calls", "as all-calls, in a store with no reclaimer", .run = progress, MANUAL},
        {"manual-callbacks", "as callbacks, in such a store", .run = progress,
         IN_CALLBACKS | MANUAL},
        {"visit-stopped", "every thread, and then checks assoc_visit_stopped",
         .run = visit_stopped},
        {0},
    };
    const char *purpose =
        "Freezes threads in mid-call, and requires that the others finish their calls,\n"
        "on the same keys and through rebuilds. Each scenario says where it freezes.";
    return program_main(purpose, DEFAULT_THREADS, MAX_THREADS, scenarios, argc, argv);
}
