/* A filter that the program installs once it is running. */
#include "filter.h"
#include "scenario.h"

static void write_elsewhere(void)
{
    exercise(1, 50);
}

SCENARIO_WITH(C8_a_filter_refuses_membarrier, host_config())
{
    create_collect_and_destroy();
    assoc_store_destroy(store);
    refuse_system_calls((int[]){SYS_membarrier}, 1);
    open_store(host_config());
    start_repeating(write_elsewhere);
    for (size_t i = 0; i < 10; i++) {
        retire_a_table();
        assoc_collect(store);
    }
    stop_repeating();
}

/* The lists in docs/unusual-processes.md. Older headers lack clone3, whose number is the same
 * everywhere. */
enum { CLONE3 = 435 };
#ifndef SYS_poll
#define SYS_poll SYS_ppoll
#endif
#define NEEDED                                                                                     \
    SYS_futex, SYS_rt_sigprocmask, SYS_getpid, SYS_poll, SYS_mmap, SYS_munmap, SYS_mprotect,       \
        SYS_brk, SYS_clock_gettime, SYS_nanosleep, SYS_clock_nanosleep
#define FOR_A_THREAD SYS_clone, CLONE3, SYS_set_robust_list, SYS_rseq, SYS_rt_sigaction, SYS_exit
#define OPTIONAL                                                                                   \
    SYS_membarrier, SYS_getrandom, SYS_madvise, SYS_mremap, SYS_gettid, SYS_tgkill, SYS_prctl,     \
        SYS_sched_setscheduler, SYS_sched_getaffinity, SYS_sched_setaffinity, SYS_getpriority,     \
        SYS_setpriority

static const int optional[] = {OPTIONAL};

static void work_in_the_sandbox(const int *refused, size_t count)
{
    static const int allowed[] = {NEEDED, FOR_A_THREAD, OPTIONAL, SYS_exit_group};
    allow_only_system_calls(allowed, COUNT(allowed));
    if (refused)
        refuse_system_calls(refused, count);
    open_store(plain_config());
    for (size_t i = 0; i < 10; i++)
        live(0, 10000);
    create_collect_and_destroy();
    assoc_store_destroy(store);
    _exit(0);
}

SCENARIO_OF(C8_a_filter_allows_only_the_listed_calls, work_in_the_sandbox(NULL, 0))
SCENARIO_OF(C8_a_filter_refuses_the_optional_calls, work_in_the_sandbox(optional, COUNT(optional)))
SCENARIO_OF(C8_a_filter_refuses_threads, work_in_the_sandbox((int[]){SYS_clone, CLONE3}, 2))
