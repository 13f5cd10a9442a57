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
    enum { DEFAULT_THREADS = 8 };
    static const struct scenario scenarios[] = {
        {"hot-key", "every call, on one key of one object", .run = stress_hot_key},
        {"hand-off", "retaining gets against replace, clear, take, sweep and the removals",
         .run = stress_hand_off},
        {"counters", "compare-and-set, get-or-set and take lose and repeat nothing",
         .run = stress_counters},
        {"resize", "growth and shrinkage under gets, visits, sweeps, statistics and collects",
         .run = stress_resize},
        {"object-churn", "objects move and die, and their addresses are reused at once",
         .run = stress_object_churn},
        {"key-churn", "each thread moves through keys of its own on shared objects",
         .run = stress_key_churn},
        {"reentry", "callbacks call back into the store", .run = stress_reentry},
        {"blocking", "callbacks sleep, or wait for a grace period", .run = stress_blocking},
        {"thread-churn", "short-lived threads, which also call from their exit destructors",
         .run = stress_thread_churn},
        {"fork", "children use the store that was forked in mid-call", .run = stress_fork},
        {0},
    };
    const char *purpose =
        "Races threads on a store whose values are counted and freed, and checks that\n"
        "every retain met its release. Build it with a sanitizer to see more.";
    return program_main(purpose, DEFAULT_THREADS, MAX_THREADS, scenarios, argc, argv);
}
