/* When writes call membarrier. The linker sends those calls through here. */
#include "filter.h"
#include "scenario.h"

#include <stdatomic.h>

static atomic_size_t fences;

bool __real_assoc_membarrier(void);

bool __wrap_assoc_membarrier(void)
{
    fences++;
    return __real_assoc_membarrier();
}

static pthread_barrier_t barrier;
static action *write_meanwhile;

/* Thread 0 writes while the others, which have each made a get, sleep. */
static void read_or_write(size_t thread)
{
    if (thread > 0)
        drop(assoc_get_retained(store, OBJECT, KEY));
    pthread_barrier_wait(&barrier);
    if (thread == 0)
        write_meanwhile();
    pthread_barrier_wait(&barrier);
}

static void write_often(void)
{
    for (size_t i = 0; i < 1000; i++)
        require(assoc_set(store, OBJECT, KEY, i % 2 ? A : B, ASSOC_RETAIN) == ASSOC_OK);
}

static size_t fences_beside(unsigned readers, action *write)
{
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    require(!pthread_barrier_init(&barrier, NULL, 1 + readers));
    write_meanwhile = write;
    on_threads(1 + readers, read_or_write);
    pthread_barrier_destroy(&barrier);
    return atomic_exchange(&fences, 0);
}

SCENARIO_WITH(C9_one_membarrier_serves_256_sleeping_readers, host_config())
{
    require(fences_beside(256, write_often) == 1);
}

SCENARIO_WITH(C10_a_manual_store_calls_no_membarrier,
              with_flags(host_config(), ASSOC_MANUAL_COLLECT))
{
    require(fences_beside(4, write_often) == 0);
}

SCENARIO_WITH(C10_a_thread_alone_calls_no_membarrier, host_config())
{
    for (size_t i = 0; i < 100; i++) {
        write_often();
        drop(assoc_get_retained(store, OBJECT, KEY));
    }
    require(fences == 0);
}

static void read_and_write(size_t thread)
{
    for (size_t i = 1; i <= 300000; i++) {
        drop(assoc_get_retained(store, OBJECT, KEY));
        if (i % (1u << 4 * thread) == 0)
            require(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN) == ASSOC_OK);
    }
}

/* A reader goes private at its first get, and again after about 4, 20 and 85 thousand. */
SCENARIO_WITH(C10_busy_threads_call_membarrier_ever_more_seldom, host_config())
{
    write_often();
    on_threads(4, read_and_write);
    require(fences <= (size_t)4 * 4 * 3);
}

static void write_behind_a_filter(void)
{
    refuse_system_calls((int[]){SYS_membarrier}, 1);
    write_often();
}

SCENARIO_WITH(C10_a_filter_that_comes_late_costs_one_wait, host_config())
{
    require(fences_beside(4, write_behind_a_filter) == 1);
    require(fences_beside(4, write_behind_a_filter) == 0);
}
