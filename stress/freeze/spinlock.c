/* The same rounds against the global spinlock, to show that they can fail. */
#include "progress.h"

#include "check.h"
#include "host/calls.h"
#include "host/interrupt.h"

static void run_rounds(const struct options *options, enum event where)
{
    freezer_open(options, (struct host_setup){.malloc_tables = true}, call_any_basic);
    for (double end = now() + options->seconds; now() < end;)
        progress_round(options->threads, where);
    freezer_close();
    printf("not caught in %lu freezes\n", freezer_counts().freezes);
}

static void basic_calls(const struct options *options)
{
    run_rounds(options, AT_ANY_INSTRUCTION);
}

static void callbacks(const struct options *options)
{
    run_rounds(options, ON_RETAIN);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"basic-calls", "at random instructions of set, get and dispose", basic_calls},
        {"callbacks", "inside retain, which a get calls under the lock", callbacks},
        {0},
    };
    static const struct program program = {
        .purpose = "Runs assoc-freeze's test on the global spinlock baseline, which fails it.",
        .default_threads = 3,
        .max_threads = MAX_THREADS,
        .scenarios = scenarios,
    };
    return program_main(&program, argc, argv);
}
