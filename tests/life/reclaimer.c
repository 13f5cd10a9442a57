/* The background thread, and the end of the process. */
#include "scenario.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static size_t threads_at_rest;
static atomic_bool reclaiming, may_finish;

static size_t thread_count(void)
{
    DIR *tasks = opendir("/proc/self/task");
    require(tasks);
    size_t count = 0;
    for (const struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* This counts the thread that TSan starts along with the program's first, but not that one. */
static void count_other_threads(void)
{
    threads_at_rest = thread_count() - 1;
}

static bool is_at_rest(void)
{
    return thread_count() == threads_at_rest;
}

static void open_at_rest(assoc_config config)
{
    on_another_thread(count_other_threads);
    wait_until(is_at_rest);
    open_store(config);
}

static bool is_reclaiming(void)
{
    return reclaiming;
}

static bool is_let_go(void)
{
    return may_finish;
}

static void inspect_and_hold_the_reclaimer(void)
{
    sigset_t blocked;
    require(!pthread_sigmask(SIG_BLOCK, NULL, &blocked));
    for (int signal = 1; signal <= SIGSYS; signal++)
        require(signal == SIGKILL || signal == SIGSTOP || sigismember(&blocked, signal));
    require(sigismember(&blocked, SIGRTMIN));
    for (enum callback callback = RETAIN; callback < DEALLOCATE; callback++)
        require(calls_of(callback) == 0);
    reclaiming = true;
    wait_until(is_let_go);
}

static bool has_one_extra_thread(void)
{
    return thread_count() == threads_at_rest + 1;
}

SCENARIO(M1_one_thread_with_signals_blocked_serves_every_store)
{
    assoc_config config = host_config();
    open_at_rest(config);
    assoc_store *first = store, *second;
    require(assoc_store_create(&config, &second) == ASSOC_OK);
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    require(is_at_rest());
    on_background_deallocate(inspect_and_hold_the_reclaimer);
    churn(0);
    wait_until(is_reclaiming);

    store = second;
    churn(0);
    require(has_one_extra_thread());
    may_finish = true;
    wait_until(nothing_is_retired);
    assoc_store_destroy(first);
    close_store();

    sigset_t blocked;
    require(!pthread_sigmask(SIG_BLOCK, NULL, &blocked) && !sigismember(&blocked, SIGUSR1));
}

SCENARIO(M1_the_reclaimer_leaves_when_idle_and_comes_back)
{
    open_at_rest(host_config());
    for (size_t round = 0; round < 2; round++) {
        churn(0);
        wait_until(is_at_rest);
        require(nothing_is_retired());
    }
    close_store();
}

SCENARIO(M2_a_manual_store_starts_no_thread)
{
    assoc_config config = host_config();
    config.flags = ASSOC_MANUAL_COLLECT;
    open_at_rest(config);
    on_background_deallocate(abort);
    churn(0);
    require(is_at_rest() && !nothing_is_retired());
    assoc_collect(store);
    require(is_at_rest() && nothing_is_retired());
    close_store();
}

static void *churn_once(void *unused)
{
    churn(1);
    return unused;
}

SCENARIO(M1_the_process_ends_with_the_last_pthread_exit)
{
    pthread_t thread;
    open_store(host_config());
    require(!pthread_create(&thread, NULL, churn_once, NULL));
    churn(0);
    pthread_exit(NULL);
}

static void keep_churning(void)
{
    churn(1);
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
    churn(0);
    wait_until(is_reclaiming);
    on_background_deallocate(NULL);
    start_repeating(keep_churning);
}
