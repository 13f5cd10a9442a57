/* Measures one contender on one workload. Given TURNS, it stops itself before each turn and after
 * the last, so that the driver can interleave it with other contenders. Any thread of the
 * contender's own stops too, and so does its work in no other's time. */
#include "shim.h"
#include "trial.h"

#include <signal.h>

enum { SETTLE_NS = 5000000, MOST_TURNS = 1000 };

static bool takes_turns;

static void settle(struct trial *trial, unsigned thread)
{
    trial_run(trial, thread, 0, now_ns() + SETTLE_NS);
}

static void await_turn(void)
{
    if (takes_turns)
        REQUIRE(raise(SIGSTOP) == 0);
}

static void prepare(void *trial, unsigned thread)
{
    trial_place(trial, thread);
    if (thread == 0)
        await_turn();
}

static double work(void *trial, unsigned thread, uint64_t from_ns, uint64_t until_ns)
{
    return trial_run(trial, thread, from_ns, until_ns);
}

int main(int argc, char **argv)
{
    if (argc != 6 && argc != 7)
        errx(EXIT_USAGE, "arguments: LIBRARY WORKLOAD THREADS MILLISECONDS SEED [TURNS]");
    takes_turns = argc == 7;
    unsigned turns = takes_turns ? parse_number("TURNS", argv[6], MOST_TURNS) : 1;
    uint64_t duration_ns = parse_duration_ns(argv[4]);
    struct trial *trial = trial_from_arguments(argv);
    trial_run_threads(trial, settle);
    shim_measure(&(struct shim_benchmark){argv[2], trial->threads, turns, duration_ns, trial,
                                          prepare, work});
    await_turn();
    trial_destroy(trial);
    return EXIT_SUCCESS;
}
