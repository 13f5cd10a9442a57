/* Under Boehm's collector, one thread forks while another collects and a third uses a store. */
#define GC_THREADS
#include "scenario.h"

#include <gc.h>
#include <stdatomic.h>

static atomic_bool finished;

static void *collect_garbage(void *unused)
{
    while (!finished) {
        GC_gcollect();
        usleep(200); /* its lock is not fair */
    }
    return unused;
}

static void *use_the_store(void *unused)
{
    while (!finished)
        retire_and_collect();
    return unused;
}

SCENARIO(C7_a_fork_races_a_collection_of_boehms)
{
    GC_set_handle_fork(1);
    GC_INIT();
    open_store(plain_config());
    pthread_t collector, user;
    require(!GC_pthread_create(&collector, NULL, collect_garbage, NULL));
    require(!GC_pthread_create(&user, NULL, use_the_store, NULL));
    for (size_t forks = 0; forks < 50 || GC_get_gc_no() < 50; forks++)
        in_child(retire_a_table);
    finished = true;
    require(!GC_pthread_join(collector, NULL) && !GC_pthread_join(user, NULL));
    close_store();
}
