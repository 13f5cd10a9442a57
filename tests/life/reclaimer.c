/* The background thread, and the end of the process. */
#include "scenario.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

static atomic_bool reclaiming, may_finish;

static void open_at_rest(assoc_config config)
{
    note_rest();
    open_store(config);
}

static void inspect_and_hold_the_reclaimer(void)
{
    for (int signal = 1; signal <= SIGSYS; signal++)
        require(signal == SIGKILL || signal == SIGSTOP || signal_is_blocked(signal));
    require(signal_is_blocked(SIGRTMIN));
    for (enum callback callback = RETAIN; callback < DEALLOCATE; callback++)
        require(calls_of(callback) == 0);
    reclaiming = true;
    WAIT_UNTIL(may_finish);
}

SCENARIO(M1_one_thread_with_signals_blocked_serves_every_store)
{
    open_at_rest(host_config());
    assoc_store *first = store, *second = new_store(host_config());
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    require(is_at_rest());
    on_background_deallocate(inspect_and_hold_the_reclaimer);
    retire_a_table();
    WAIT_UNTIL(reclaiming);

    store = second;
    retire_a_table();
    require(threads_beyond_rest() == 1);
    may_finish = true;
    WAIT_UNTIL(nothing_is_retired());
    assoc_store_destroy(first);
    close_store();
    require(!signal_is_blocked(SIGUSR1));
}

SCENARIO(M1_the_reclaimer_leaves_when_idle_and_comes_back)
{
    open_at_rest(host_config());
    for (size_t round = 0; round < 2; round++) {
        retire_a_table();
        WAIT_UNTIL(is_at_rest());
        require(nothing_is_retired());
    }
    close_store();
}

SCENARIO(M1_the_thread_is_gone_when_the_last_store_is)
{
    note_rest();
    for (size_t i = 0; i < 200; i++) {
        open_store(plain_config());
        retire_a_table();
        if (i % 4 == 0)
            WAIT_UNTIL(nothing_is_retired());
        assoc_store_destroy(store);
        require(is_at_rest());
    }
}

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    require(!clock_gettime(clock, &time));
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double cpu_seconds_of_others(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID) - seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

SCENARIO(M1_the_thread_is_quiet_beside_5000_idle_stores)
{
    static assoc_store *stores[5000];
    note_rest();
    for (size_t i = 0; i < COUNT(stores); i++) {
        store = stores[i] = new_store(plain_config());
        retire_a_table();
    }
    WAIT_UNTIL(nothing_is_retired());
    double before = cpu_seconds_of_others();
    WAIT_UNTIL(is_at_rest());
    require(cpu_seconds_of_others() - before < 0.05);
    for (size_t i = 0; i < COUNT(stores); i++) {
        require(stats_of(stores[i]).retired_bytes == 0);
        assoc_store_destroy(stores[i]);
    }
}

static cpu_set_t usual_cpus;
static int usual_nice;

static void inspect_the_inheritance(void)
{
    cpu_set_t cpus;
    require(!sched_getaffinity(0, sizeof cpus, &cpus) && CPU_EQUAL(&cpus, &usual_cpus));
    int policy;
    require(!pthread_getschedparam(pthread_self(), &policy, &(struct sched_param){0}));
    require(policy == SCHED_OTHER);
    /* Without the privilege, nobody can take back a nice. */
    require(getpriority(PRIO_PROCESS, 0) == usual_nice || setpriority(PRIO_PROCESS, 0, usual_nice));
    pthread_attr_t attributes;
    size_t stack;
    require(!pthread_getattr_np(pthread_self(), &attributes));
    require(!pthread_attr_getstacksize(&attributes, &stack) && stack < 2 << 20);
    pthread_attr_destroy(&attributes);
    reclaiming = true;
}

static void start_it_from_an_odd_thread(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    require(!sched_setaffinity(0, sizeof one, &one));
    require(!pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0}));
    require(!setpriority(PRIO_PROCESS, 0, usual_nice + 1));
    retire_a_table();
}

SCENARIO(M1_the_thread_inherits_nothing_from_its_starter)
{
    require(!sched_getaffinity(0, sizeof usual_cpus, &usual_cpus));
    usual_nice = getpriority(PRIO_PROCESS, 0);
    open_store(host_config());
    on_background_deallocate(inspect_the_inheritance);
    on_another_thread(start_it_from_an_odd_thread);
    WAIT_UNTIL(reclaiming);
    close_store();
}

static void measure_the_stack(void)
{
    pthread_attr_t attributes;
    void *bottom;
    size_t size;
    require(!pthread_getattr_np(pthread_self(), &attributes));
    require(!pthread_attr_getstack(&attributes, &bottom, &size));
    size_t left = (size_t)((char *)__builtin_frame_address(0) - (char *)bottom);
    CHECK(left >= 254 << 10, "%zu bytes of stack are left for `deallocate`", left);
    pthread_attr_destroy(&attributes);
    reclaiming = true;
}

/* glibc reads its tunables at exec, and takes that reserve out of each thread's stack. */
SCENARIO(M1_the_thread_has_its_stack_beside_any_static_tls)
{
    static const char *const reserves[] = {"512", "250000", "260000", "1040000", "20000000"};
    if (getenv("ASSOC_MEASURE_STACK")) {
        open_store(host_config());
        on_background_deallocate(measure_the_stack);
        reclaim_unasked();
        require(reclaiming);
        close_store();
        return;
    }
    for (size_t i = 0; i < COUNT(reserves); i++) {
        char tunables[80];
        snprintf(tunables, sizeof tunables, "glibc.rtld.optional_static_tls=%s", reserves[i]);
        pid_t child = fork();
        if (child == 0) {
            setenv("GLIBC_TUNABLES", tunables, true);
            setenv("ASSOC_MEASURE_STACK", "1", true);
            execl("/proc/self/exe", "life_tests", __func__, NULL);
            abort();
        }
        require_success_of(child);
    }
}

static char *arena;
static size_t arena_used;
static bool creating;
enum { ARENA_BYTES = 1 << 29 };

/* The stores themselves come from the arena, and their tables from malloc. */
static void *allocate_apart(void *context, size_t size, size_t alignment)
{
    (void)context;
    if (!creating)
        return aligned_alloc(alignment, size);
    require((arena_used += size) <= ARENA_BYTES);
    return arena + arena_used - size;
}

static void deallocate_apart(void *context, void *block, size_t size, size_t alignment)
{
    (void)context, (void)size, (void)alignment;
    if ((uintptr_t)block - (uintptr_t)arena >= ARENA_BYTES)
        free(block);
}

/* A shared mapping keeps its contents when its pages are dropped. Each touch then faults. */
static long pages_touched_by_destroying(assoc_store *doomed)
{
    struct rusage before, after;
    require(!madvise(arena, arena_used, MADV_DONTNEED) && !getrusage(RUSAGE_THREAD, &before));
    assoc_store_destroy(doomed);
    require(!getrusage(RUSAGE_THREAD, &after));
    return after.ru_minflt - before.ru_minflt;
}

SCENARIO(S4_a_destroy_passes_over_30000_stores_that_wait)
{
    static assoc_store *stores[30000];
    arena = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(arena != MAP_FAILED);
    assoc_config config = plain_config();
    config.allocate = allocate_apart;
    config.deallocate = deallocate_apart;
    note_rest();
    for (size_t i = 0; i < COUNT(stores); i++) {
        creating = true;
        store = stores[i] = new_store(config);
        creating = false;
        set_keys(OBJECT, 0, 20, A, ASSOC_ASSIGN);
    }
    WAIT_UNTIL(is_at_rest());
    stall_a_reader();
    for (size_t i = 0; i < COUNT(stores); i++)
        assoc_dispose(stores[i], OBJECT);
    require(!nothing_is_retired());
    /* The first destroy does the queue's share of the work for all that follow. */
    assoc_store_destroy(stores[COUNT(stores) - 1]);
    for (size_t i = 1; i < COUNT(stores) - 1; i += 2) {
        if (i % 1000 == 1)
            require(pages_touched_by_destroying(stores[i]) < 32);
        else
            assoc_store_destroy(stores[i]);
    }
    resume_the_reader();
    WAIT_UNTIL(is_at_rest());
    for (size_t i = 0; i < COUNT(stores); i += 2) {
        CHECK(stats_of(stores[i]).retired_bytes == 0, "a destroy has cost another store its turn");
        assoc_store_destroy(stores[i]);
    }
}

SCENARIO(M2_a_manual_store_starts_no_thread)
{
    open_at_rest(with_flags(host_config(), ASSOC_MANUAL_COLLECT));
    on_background_deallocate(abort);
    retire_a_table();
    require(is_at_rest() && !nothing_is_retired());
    assoc_collect(store);
    require(is_at_rest() && nothing_is_retired());
    close_store();
}

static void churn_elsewhere(void)
{
    churn(1);
}

SCENARIO(M1_the_process_ends_with_the_last_pthread_exit)
{
    open_store(host_config());
    start_thread(churn_elsewhere);
    retire_a_table();
    pthread_exit(NULL);
}

static void churn_while_exiting(void)
{
    churn(0);
}

SCENARIO(M1_exit_does_not_wait_for_running_threads)
{
    require(!atexit(churn_while_exiting));
    open_store(host_config());
    on_background_deallocate(inspect_and_hold_the_reclaimer);
    retire_a_table();
    WAIT_UNTIL(reclaiming);
    on_background_deallocate(NULL);
    start_repeating(churn_elsewhere);
}
