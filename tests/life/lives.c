#include "scenario.h"

#include <urcu/urcu-bp.h>

static void live_in(assoc_store *home, size_t lane, size_t keys)
{
    void *object = object_at(1 + lane);
    for (size_t k = 0; k < keys; k++)
        require(assoc_set(home, object, key_at(k), A, ASSOC_ASSIGN) == ASSOC_OK);
    require(assoc_get(home, object, key_at(keys - 1)) == A);
    assoc_dispose(home, object);
}

void live(size_t lane, size_t keys)
{
    live_in(store, lane, keys);
}

void retire_a_table(void)
{
    live(0, MANY_KEYS);
}

void reclaim_unasked(void)
{
    retire_a_table();
    WAIT_UNTIL(nothing_is_retired());
}

void retire_and_collect(void)
{
    live(1, MANY_KEYS);
    assoc_collect(store);
}

void create_collect_and_destroy(void)
{
    assoc_store *own = new_store(plain_config());
    live_in(own, 0, MANY_KEYS);
    assoc_collect(own);
    require(stats_of(own).retired_bytes == 0);
    live_in(own, 0, MANY_KEYS);
    assoc_store_destroy(own);
}

static pthread_t reader;
static pthread_barrier_t cue;

static void read_slowly(void)
{
    urcu_bp_read_lock();
    pthread_barrier_wait(&cue);
    pthread_barrier_wait(&cue);
    urcu_bp_read_unlock();
}

void stall_a_reader(void)
{
    require(!pthread_barrier_init(&cue, NULL, 2));
    reader = start_thread(read_slowly);
    pthread_barrier_wait(&cue);
}

void resume_the_reader(void)
{
    pthread_barrier_wait(&cue);
    join_thread(reader);
    require(!pthread_barrier_destroy(&cue));
}
