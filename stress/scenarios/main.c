#include "scenarios.h"

void run_steps(const struct options *options, struct host_setup setup,
               void (*step)(unsigned worker))
{
    host_open(setup);
    crew_repeat(options, step);
    host_close();
    host_report();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"hot-key", "every call, on one key of one object", stress_hot_key},
        {"hand-off", "retaining gets against replace, clear, take, sweep and the removals",
         stress_hand_off},
        {"counters", "compare-and-set, get-or-set and take lose and repeat nothing",
         stress_counters},
        {"resize", "growth and shrinkage under gets, visits, sweeps, statistics and collects",
         stress_resize},
        {"object-churn", "objects move and die, and their addresses are reused at once",
         stress_object_churn},
        {"key-churn", "each thread moves through keys of its own on shared objects",
         stress_key_churn},
        {"reentry", "callbacks call back into the store", stress_reentry},
        {"blocking", "callbacks sleep, or wait for a grace period", stress_blocking},
        {"thread-churn", "short-lived threads, which also call from their exit destructors",
         stress_thread_churn},
        {"fork", "children use the store that was forked in mid-call", stress_fork},
        {0},
    };
    static const struct program program = {
        .purpose = "Races threads on a store whose values are counted and freed, and checks that\n"
                   "every retain met its release. Build it with a sanitizer to see more.",
        .default_threads = 8,
        .max_threads = MAX_THREADS,
        .scenarios = scenarios,
    };
    return program_main(&program, argc, argv);
}
