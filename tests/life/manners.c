/* Calls leave their thread's errno and cancellation alone. */
#include "scenario.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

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

static void *call_everything_while_cancelled(void *unused)
{
    require(!pthread_cancel(pthread_self()));
    errno = EDOM;
    assoc_config config = plain_config();
    config.allocate = allocate_rudely;
    config.deallocate = deallocate_rudely;
    config.flags = flags;
    require(assoc_store_create(&config, &store) == ASSOC_OK);
    for (size_t k = 0; k < 1000; k++)
        require(assoc_set(store, OBJECT, key_at(k), A, ASSOC_ASSIGN) == ASSOC_OK);
    require(assoc_get_retained(store, OBJECT, KEY) == A);
    require(assoc_visit(store, OBJECT, keep_going, NULL) == ASSOC_OK);
    require(assoc_remove_all(store, OBJECT) == ASSOC_OK);
    collecting = true;
    assoc_collect(store);
    retire_a_table();
    assoc_store_destroy(store);
    survived = errno == EDOM;
    return unused;
}

static bool is_collecting(void)
{
    return collecting;
}

static void require_manners(void)
{
    pthread_t thread;
    stall_a_reader();
    require(!pthread_create(&thread, NULL, call_everything_while_cancelled, NULL));
    wait_until(is_collecting);
    usleep(30000); /* liburcu spins for a while before it polls */
    resume_the_reader();
    require(!pthread_join(thread, NULL) && survived);
}

SCENARIO(C8_no_call_is_a_cancellation_point_or_changes_errno)
{
    require_manners();
}

SCENARIO(C8_nor_is_a_call_on_a_manual_store)
{
    flags = ASSOC_MANUAL_COLLECT;
    require_manners();
}

static void read_on(void)
{
    require(!assoc_get(store, OBJECT, KEY));
}

static void *collect_and_sleep(void *unused)
{
    do {
        retire_a_table();
        assoc_collect(store);
    } while (usleep(100) == 0);
    return unused;
}

SCENARIO(M4_fork_and_collect_work_after_a_collector_is_cancelled)
{
    open_store(plain_config());
    start_repeating(read_on);
    start_repeating(read_on);
    for (size_t i = 0; i < 10; i++) {
        pthread_t thread;
        void *result;
        require(!pthread_create(&thread, NULL, collect_and_sleep, NULL));
        usleep(2000);
        require(!pthread_cancel(thread) && !pthread_join(thread, &result));
        require(result == PTHREAD_CANCELED);
        create_collect_and_destroy();
        in_child(retire_a_table);
    }
    stop_repeating();
    close_store();
}
