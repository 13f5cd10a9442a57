/* Runs STEPS of a workload on one thread, for callgrind to count inside counted_steps(). */
#include "trial.h"

static unsigned steps;

__attribute__((noinline)) static void counted_steps(struct trial *trial)
{
    trial->workload->run(trial->workers, steps);
}

static void warm_up_and_count(struct trial *trial, unsigned thread)
{
    trial->workload->run(&trial->workers[thread], steps / 2);
    counted_steps(trial);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_USAGE, "arguments: LIBRARY WORKLOAD STEPS");
    steps = parse_number("STEPS", argv[3], 1U << 30);
    struct trial *trial = trial_create(contender_load(argv[1]), workload_named(argv[2]), 1, 1);
    trial_run_threads(trial, warm_up_and_count);
    trial_destroy(trial);
    return EXIT_SUCCESS;
}
