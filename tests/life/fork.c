#include "scenario.h"

#include <stdatomic.h>

enum { FORKS = 12, RESIDENTS = 200 };
enum lane { RESIDENT_LANE, CHILD_LANE, WRITER_LANE, REBUILDER_LANE, PASSING_LANE };

static void exercise_as_child(void)
{
    exercise(CHILD_LANE, 100);
}

/* References and blocks that a vanished thread held may leak, so the ledger is not closed. */
static void use_inherited_store(void)
{
    require_populated(RESIDENT_LANE, RESIDENTS);
    exercise_as_child();
    on_another_thread(exercise_as_child);
    /* The vanished threads' objects may be half written. */
    for (size_t lane = WRITER_LANE; lane <= PASSING_LANE; lane++)
        exercise(lane, 500);
    assoc_collect(store);
    assoc_store_destroy(store);
}

static void fork_beside(action *first, action *second)
{
    open_store(host_config());
    populate(RESIDENT_LANE, RESIDENTS);
    start_repeating(first);
    start_repeating(second);
    for (size_t i = 0; i < FORKS; i++)
        in_child(use_inherited_store);
    stop_repeating();
    close_store();
}

static void write_a_few(void)
{
    exercise(WRITER_LANE, 5);
}

static void rebuild(void)
{
    exercise(REBUILDER_LANE, 500);
    retire_a_table();
}

static void pass_by(void)
{
    exercise(PASSING_LANE, 1);
}

static void start_and_end_a_thread(void)
{
    on_another_thread(pass_by);
}

static void create_and_destroy_a_store(void)
{
    assoc_store *other = new_store(host_config());
    for (size_t k = 0; k < MANY_KEYS; k++)
        require(assoc_set(other, OBJECT, key_at(k), A, ASSOC_RETAIN) == ASSOC_OK);
    assoc_store_destroy(other);
}

SCENARIO_OF(M4_fork_during_writes_and_rebuilds, fork_beside(write_a_few, rebuild))
SCENARIO_OF(M4_fork_during_collection, fork_beside(rebuild, collect_store))
SCENARIO_OF(M4_fork_during_thread_churn, fork_beside(start_and_end_a_thread, write_a_few))
SCENARIO_OF(M4_fork_during_store_churn, fork_beside(create_and_destroy_a_store, rebuild))

static void reclaim_for_two_generations(void)
{
    reclaim_unasked();
    in_child(reclaim_unasked);
    close_store();
}

SCENARIO_WITH(M4_a_child_and_a_grandchild_get_their_own_reclaimers, host_config())
{
    retire_a_table();
    in_child(reclaim_for_two_generations);
    reclaim_unasked();
}

static void call_on_a_new_thread(void)
{
    on_another_thread(create_collect_and_destroy);
}

SCENARIO(M4_a_child_handler_waits_for_a_new_threads_first_call)
{
    require(!pthread_atfork(NULL, NULL, call_on_a_new_thread));
    open_store(host_config());
    retire_a_table();
    in_child(reclaim_unasked);
    close_store();
}

static atomic_bool preparing, opened;

static void open_during_the_fork(void)
{
    WAIT_UNTIL(preparing);
    open_store(plain_config());
    retire_a_table();
    opened = true;
}

/* It gives up, because on musl and before glibc 2.36 the first create waits for the fork. */
static void prepare_slowly(void)
{
    preparing = true;
    for (size_t naps = 0; naps < 500 && !opened; naps++)
        usleep(1000);
}

static void close_if_opened(void)
{
    if (opened) {
        alarm(20); /* ends a wait for the parent's thread */
        retire_and_collect();
        close_store();
    }
}

/* The fork has begun too early to run the handler that the create registers. */
SCENARIO(M4_fork_outlasts_the_first_create)
{
    require(!pthread_atfork(prepare_slowly, NULL, NULL));
    pthread_t opener = start_thread(open_during_the_fork);
    in_child(close_if_opened);
    join_thread(opener);
    close_store();
}

/* The reader's get never returns here, so the reference that it is paid is one that it held. */
static void displace_again_and_again(void)
{
    for (size_t i = 0; i < 3; i++) {
        require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
        clear_key();
    }
    require(references(A) == 1 || references(A) == 2);
}

static void fork_and_clear(void)
{
    in_child(displace_again_and_again);
}

SCENARIO_WITH(M4_a_reader_that_vanished_costs_at_most_one_reference, host_config())
{
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    during_elsewhere(RETAIN, 0, fork_and_clear);
    drop(assoc_get_retained(store, OBJECT, KEY));
}

static pid_t child;

static void fork_then_clear(void)
{
    child = fork();
    clear_key();
}

SCENARIO(M4_a_reader_that_forks_is_paid_in_both_processes)
{
    open_store(host_config());
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    disown(A);
    during(RETAIN, 0, fork_then_clear);
    drop(assoc_get_retained(store, OBJECT, KEY));
    close_store();
    if (child != 0)
        require_success_of(child);
}
