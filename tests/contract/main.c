/* Runs the tests whose names start with the argument, or all of them. */
#include "test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tuning.h>

enum { MAX_RUNS = 2048 };

static struct run {
    char name[128];
    action *body;
    size_t key_count;
} runs[MAX_RUNS];
static size_t run_count;

size_t key_count;

void add_test(const char *name, action *body, bool sized)
{
    /* The fewest and the most that the line and each array hold, and two sizes of record. */
    static const size_t key_counts[] = {1,
                                        3,
                                        4,
                                        ASSOC_SMALL_CELLS,
                                        ASSOC_SMALL_CELLS + 1,
                                        ASSOC_LARGE_CELLS,
                                        ASSOC_LARGE_CELLS + 1,
                                        MAX_KEYS};
    for (size_t i = 0; i < (sized ? COUNT(key_counts) : 1); i++) {
        if (i > 0 && key_counts[i] == key_counts[i - 1])
            continue;
        require(run_count < MAX_RUNS);
        struct run *run = &runs[run_count++];
        *run = (struct run){.body = body, .key_count = key_counts[i]};
        int length = snprintf(run->name, sizeof run->name, "%s", name);
        if (sized)
            snprintf(run->name + length, sizeof run->name - length, "/keys:%zu", run->key_count);
    }
}

static void run_with_store(void **state)
{
    const struct run *run = *state;
    key_count = run->key_count;
    open_store(host_config());
    run->body();
    close_store();
}

int main(int argc, char **argv)
{
    static struct CMUnitTest chosen[MAX_RUNS];
    const char *prefix = argc > 1 ? argv[1] : "";
    size_t count = 0;
    for (struct run *run = runs; run < runs + run_count; run++)
        if (!strncmp(run->name, prefix, strlen(prefix)))
            chosen[count++] = (struct CMUnitTest){run->name, run_with_store, .initial_state = run};
    if (argc > 2 || !count) {
        fprintf(stderr, "usage: %s [the start of a test's name, such as W1]\n", argv[0]);
        return 2;
    }
    /* Otherwise a failed assertion would longjmp out of a callback, or across threads. */
    setenv("CMOCKA_TEST_ABORT", "1", true);
    setvbuf(stdout, NULL, _IOLBF, 0);
    return _cmocka_run_group_tests("contract", chosen, count, NULL, NULL) != 0;
}
