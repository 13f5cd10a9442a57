/* The same rounds against the global spinlock, to show that they can fail. */
#include "freezer.h"

static void run_rounds(const struct options *options)
{
    freezer_open(options, (struct host_setup){.malloc_tables = true}, call_any_basic);
    for (double end = now() + options->seconds; now() < end;)
        progress_round(options->threads, options->variant);
    freezer_close();
    printf("not caught in %lu freezes\n", freezer_counts().freezes);
}

int main(int argc, char **argv)
{
    enum { DEFAULT_THREADS = 3 };
    static const struct scenario scenarios[] = {
        {"basic-calls", "at random instructions of set, get and dispose", run_rounds,
         AT_ANY_INSTRUCTION},
        {"callbacks", "inside retain, which a get calls under the lock", .run = run_rounds,
         ON_RETAIN},
        {0},
    };
    const char *purpose =
        "Runs assoc-freeze's test on the global spinlock baseline, which fails it.";
    return program_main(purpose, DEFAULT_THREADS, MAX_THREADS, scenarios, argc, argv);
}
