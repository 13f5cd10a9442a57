/* A collector that stops threads by signal. */
#include "scenario.h"

#include <signal.h>

/* The pause lets each thread run into whatever the ones before it were holding. */
static void stop_and_restart(const pthread_t *threads, size_t count, useconds_t pause)
{
    for (size_t i = 0; i < count; i++) {
        usleep(pause);
        stop_by_signal(threads[i]);
    }
    restart_the_stopped();
}

SCENARIO_WITH(C7_1000_stops_of_a_writer_and_a_collect, plain_config())
{
    pthread_t threads[] = {start_repeating(retire_a_table), start_repeating(retire_and_collect)};
    for (size_t i = 0; i < 1000; i++)
        stop_and_restart(threads, COUNT(threads), 10);
    stop_repeating();
}

static void fork_a_child(void)
{
    in_child(retire_and_collect);
}

static void stop_while_it_waits(action *work)
{
    stall_a_reader();
    retire_a_table();
    usleep(10000); /* for the grace period to begin */
    pthread_t waiter = start_repeating(work);
    for (size_t i = 0; i < 10; i++)
        stop_and_restart(&waiter, 1, 2000);
    resume_the_reader();
    stop_repeating();
}

SCENARIO_WITH(C7_a_collect_that_waits_can_be_stopped, plain_config())
{
    stop_while_it_waits(retire_and_collect);
}

SCENARIO_WITH(C7_a_fork_that_waits_can_be_stopped, plain_config())
{
    stop_while_it_waits(fork_a_child);
}

static void destroy_the_last_store(void)
{
    assoc_store_destroy(store);
    store = NULL;
}

SCENARIO(C7_a_destroy_that_waits_can_be_stopped)
{
    open_store(plain_config());
    stop_while_it_waits(destroy_the_last_store);
}

static void require_open_signals(void)
{
    require(!signal_is_blocked(SIGUSR1));
}

SCENARIO(C7_fork_handlers_run_with_signals_open)
{
    require(!pthread_atfork(require_open_signals, require_open_signals, require_open_signals));
    open_store(plain_config());
    in_child(require_open_signals);
    require_open_signals();
    close_store();
}
