/* Calls leave their thread's errno and cancellation alone. */
#include "scenario.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

static void *allocate_rudely(void *context, size_t size, size_t alignment)
{
    (void)context;
    void *block = aligned_alloc(alignment, size);
    errno = ENOMEM;
    return block;
}

static void deallocate_rudely(void *context, void *block, size_t size, size_t alignment)
{
    (void)context, (void)size, (void)alignment;
    free(block);
    errno = EINVAL;
}

static bool keep_going(void *argument, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    (void)argument, (void)object, (void)key, (void)value, (void)policy;
    return true;
}

static uint64_t flags;
static atomic_bool collecting, survived;

static void call_everything_while_cancelled(void)
{
    require(!pthread_cancel(pthread_self()));
    errno = EDOM;
    assoc_config config = plain_config();
    config.allocate = allocate_rudely;
    config.deallocate = deallocate_rudely;
    store = new_store(with_flags(config, flags));
    set_keys(OBJECT, 0, 1000, A, ASSOC_ASSIGN);
    require(assoc_get_retained(store, OBJECT, KEY) == A);
    require(assoc_visit(store, OBJECT, keep_going, NULL) == ASSOC_OK);
    require(assoc_remove_all(store, OBJECT) == ASSOC_OK);
    collecting = true;
    assoc_collect(store);
    retire_a_table();
    assoc_store_destroy(store);
    survived = errno == EDOM;
}

static void require_manners(uint64_t of_the_store)
{
    flags = of_the_store;
    stall_a_reader();
    pthread_t thread = start_thread(call_everything_while_cancelled);
    WAIT_UNTIL(collecting);
    usleep(30000); /* liburcu spins for a while before it polls */
    resume_the_reader();
    require(!join_thread(thread) && survived);
}

SCENARIO_OF(C8_no_call_is_a_cancellation_point_or_changes_errno, require_manners(0))
SCENARIO_OF(C8_nor_is_a_call_on_a_manual_store, require_manners(ASSOC_MANUAL_COLLECT))

static void read_on(void)
{
    require(!assoc_get(store, OBJECT, KEY));
}

static void collect_and_sleep(void)
{
    do {
        retire_a_table();
        assoc_collect(store);
    } while (usleep(100) == 0);
}

SCENARIO_WITH(M4_fork_and_collect_work_after_a_collector_is_cancelled, plain_config())
{
    start_repeating(read_on);
    start_repeating(read_on);
    for (size_t i = 0; i < 10; i++) {
        pthread_t thread = start_thread(collect_and_sleep);
        usleep(2000);
        require(!pthread_cancel(thread) && join_thread(thread) == PTHREAD_CANCELED);
        create_collect_and_destroy();
        in_child(retire_a_table);
    }
    stop_repeating();
}
