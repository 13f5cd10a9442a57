/* The reaper among threads. */
#include "host.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { THREADS = 4, ROUNDS = 40000, SLACK = 8192 };

static void on_threads(void *(*work)(void *index))
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* The threads meet at these objects, and replace them often. */
static struct place {
    pthread_mutex_t lock;
    void *object;
} places[8];

static void *visit_place(struct place *place, bool replace)
{
    void *old = NULL;
    pthread_mutex_lock(&place->lock);
    if (replace || !place->object) {
        old = place->object;
        place->object = object_new();
    }
    void *object = object_retain(place->object);
    pthread_mutex_unlock(&place->lock);
    if (old)
        object_release(old);
    return object;
}

/* An object's value is its id, which every thread sets and then expects for as long as it holds the
 * object. One thread also runs the reaper, to meet the others' sweeps at the same dead owners. */
static void *share_owners(void *index)
{
    struct {
        void *object, *id;
    } held[16] = {0};
    for (size_t round = 0; round < ROUNDS + COUNT(held); round++) {
        size_t i = round % COUNT(held);
        if (held[i].object) {
            CHECK(assoc_get(store, held[i].object, NULL) == held[i].id, "a value was lost");
            object_release(held[i].object);
        }
        if (round >= ROUNDS)
            continue;
        void *object = held[i].object = visit_place(&places[round % COUNT(places)], round % 3 == 0);
        void *id = held[i].id = (void *)object_id(object), *found = assoc_get(store, object, NULL);
        CHECK(!found || found == id, "a value was inherited");
        require(assoc_reaper_add(reaper, object) == ASSOC_OK);
        require(assoc_set(store, object, NULL, id, ASSOC_ASSIGN) == ASSOC_OK);
        make_dead_owners(1);
        if (!index && round % 1000 == 0)
            assoc_reaper_run(reaper);
    }
    return NULL;
}

TEST(P2_no_value_is_inherited_or_lost_while_threads_add_and_reap)
{
    for (size_t i = 0; i < COUNT(places); i++)
        pthread_mutex_init(&places[i].lock, NULL);
    on_threads(share_owners);
    for (size_t i = 0; i < COUNT(places); i++)
        object_release(places[i].object);
    assoc_reaper_run(reaper);
    require(weak_refs() == 0 && live_objects() == 0);
}

static atomic_size_t reaped;

static void *run_reaper(void *index)
{
    reaped += assoc_reaper_run(reaper);
    return index;
}

TEST(P4_racing_runs_count_each_owner_once)
{
    static void *owners[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++)
        owners[i] = owner_new();
    for (size_t i = 0; i < ROUNDS; i++)
        object_release(owners[i]);
    on_threads(run_reaper);
    require(reaped == ROUNDS && weak_refs() == 0);
}

static sem_t stopped, resume;
static enum callback stop_in;
static bool was_stopped;

static void stop(void)
{
    during(stop_in, NULL);
    was_stopped = true;
    sem_post(&stopped);
    sem_wait(&resume);
}

static void *add_until_stopped(void *unused)
{
    during(stop_in, stop);
    for (was_stopped = false; !was_stopped;)
        make_dead_owners(1);
    return unused;
}

TEST(P3_a_thread_that_is_stopped_in_any_callback_holds_up_one_owner_at_most)
{
    sem_init(&stopped, 0, 0);
    sem_init(&resume, 0, 0);
    for (stop_in = 0; stop_in < CALLBACKS; stop_in++) {
        pthread_t thread;
        require(pthread_create(&thread, NULL, add_until_stopped, NULL) == 0);
        sem_wait(&stopped);
        make_dead_owners(2 * (size_t)SLACK);
        require(weak_refs() <= SLACK);
        assoc_reaper_run(reaper);
        require(weak_refs() <= 2); /* the one that it is adding, and the one that it is reaping */
        sem_post(&resume);
        pthread_join(thread, NULL);
    }
}
