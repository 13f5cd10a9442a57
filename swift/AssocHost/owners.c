/* Reaps dead owners from an array of unowned references, which keep their addresses from reuse.
 *
 * An assoc_reaper needs a second store, to know its owners and to call its host with no lock held,
 * and that doubles the cost of an owner's life. Here each owner is added once, and the test for
 * death is a load, so an array and a lock will do. No deinit runs under the lock. */
#include "owners.h"
#include "runtime.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Every BATCH adds, the scan tests three times as many owners, so it overtakes the adds. */
enum { BATCH = 32, TESTS = 3 * BATCH, LEAST_CAPACITY = 256 };

/* The owners are in the order of their adds, with NULL where one has gone. The scan closes those
 * gaps: it has read up to `scanned`, and has moved the living down to below `kept`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void **owners;
static size_t count, capacity, scanned, kept, unpaid_adds;

/* Reaping does not nest, or the stack would grow with the number of the dead. An add from a value's
 * deinit leaves its share to a later add. */
static _Thread_local bool reaping;

static bool resize(size_t new_capacity)
{
    void **moved = (void **)realloc((void *)owners, new_capacity * sizeof *owners);
    if (moved) {
        owners = moved;
        capacity = new_capacity;
    }
    return moved != NULL;
}

/* Moves the scan on. Takes the dead that it meets off the list, and returns how many. */
static size_t scan(void *dead[TESTS])
{
    size_t found = 0;
    for (size_t tests = 0; tests < TESTS && scanned < count;) {
        void *owner = owners[scanned];
        owners[scanned++] = NULL;
        if (!owner)
            continue;
        tests++;
        if (swift_isDeallocating(owner))
            dead[found++] = owner;
        else
            owners[kept++] = owner;
    }
    if (scanned == count) {
        count = kept;
        scanned = kept = 0;
        if (capacity > LEAST_CAPACITY && count < capacity / 4)
            resize(capacity / 2);
    }
    return found;
}

static void reap(assoc_store *store, void *owner)
{
    atomic_thread_fence(memory_order_acquire); /* the test for death was a relaxed load */
    reaping = true;
    assoc_dispose(store, owner);
    reaping = false;
    swift_unownedRelease(owner); /* only now can another object have this address */
}

assoc_status assoc_swift_add_owner(assoc_store *store, void *owner)
{
    void *dead[TESTS];
    size_t found = 0;
    pthread_mutex_lock(&lock);
    bool fits = count < capacity || resize(capacity ? 2 * capacity : LEAST_CAPACITY);
    if (fits)
        owners[count++] = swift_unownedRetain(owner);
    if (++unpaid_adds >= BATCH && !reaping) {
        unpaid_adds -= BATCH;
        found = scan(dead);
    }
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < found; i++)
        reap(store, dead[i]);
    return fits ? ASSOC_OK : ASSOC_NO_MEMORY;
}

static bool reap_if_dead(assoc_store *store, size_t place)
{
    pthread_mutex_lock(&lock);
    void *owner = place < count ? owners[place] : NULL;
    bool is_dead = owner && swift_isDeallocating(owner);
    if (is_dead)
        owners[place] = NULL;
    pthread_mutex_unlock(&lock);
    if (is_dead)
        reap(store, owner);
    return is_dead;
}

static size_t count_places(void)
{
    pthread_mutex_lock(&lock);
    size_t places = count;
    pthread_mutex_unlock(&lock);
    return places;
}

/* In a chain each owner's value keeps the next alive, so a chain that was built from either end
 * goes in one pass up or down. Another thread's scan only moves owners down, so the pass down
 * misses none. */
size_t assoc_swift_reap(assoc_store *store)
{
    if (reaping)
        return 0;
    size_t reaped = 0, before;
    do {
        before = reaped;
        size_t places = count_places();
        for (size_t place = 0; place < places; place++)
            reaped += reap_if_dead(store, place);
        for (size_t place = places; place-- > 0;)
            reaped += reap_if_dead(store, place);
    } while (reaped > before);
    return reaped;
}
