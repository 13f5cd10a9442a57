/* Measures the memory and time that writers cost when they far outnumber the cores, or when the
 * library can have no thread of its own. */
#include "experiment.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

enum { THREADS = 64, ONE_KEY_US = 500000, LIFE_KEYS = 40 };

static atomic_bool stop;
static atomic_ulong sets;

static void set_one_key(unsigned thread)
{
    unsigned long own_sets = 0;
    for (; !stop; own_sets++)
        set(0, 0, &values[thread]);
    sets += own_sets;
}

static void one_key(unsigned objects)
{
    open_store((assoc_config){0});
    fill(objects, 1);
    settle();
    reset_peak();
    uint64_t start = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    struct crowd *crowd = crowd_start(THREADS, set_one_key);
    usleep(ONE_KEY_US);
    stop = true;
    crowd_join(crowd);
    report("ns", (double)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start) / (double)sets);
    report("peak", peak_rise());
}

static unsigned all_keys;

static void add_keys(unsigned thread)
{
    for (unsigned key = thread; key < all_keys; key += THREADS)
        set(0, key, &values[thread]);
}

static void take_keys(unsigned thread)
{
    __typeof__(assoc_take) *take = CONTENDER_CALL(&contender, assoc_take);
    for (unsigned key = thread; key < all_keys; key += THREADS) {
        REQUIRE(take(store, object_at(FIRST_OBJECT, 0), key_at(key), NULL) == &values[thread]);
        value_release(NULL, &values[thread]);
    }
}

static void one_object(unsigned keys)
{
    all_keys = keys;
    open_store((assoc_config){0});
    reset_peak();
    crowd_join(crowd_start(THREADS, add_keys));
    crowd_join(crowd_start(THREADS, take_keys));
    report("peak", peak_rise());
    values_destroy(values, MOST_THREADS);
}

static void live(unsigned object, unsigned keys)
{
    for (unsigned key = 0; key < keys; key++)
        set(object, key, &values[object]);
    dispose(object);
}

static atomic_uint keys_in_a_life;

static void live_until_stopped(unsigned thread)
{
    while (!stop)
        live(thread, keys_in_a_life);
}

static void backlog(unsigned milliseconds)
{
    static const unsigned phases[] = {3, 18, 108};
    open_store((assoc_config){0});
    reset_peak();
    struct crowd *crowd = crowd_start(THREADS, live_until_stopped);
    for (unsigned phase = 0; phase < 3; phase++) {
        keys_in_a_life = phases[phase];
        usleep(milliseconds / 3 * 1000);
    }
    stop = true;
    crowd_join(crowd);
    report("peak", peak_rise());
    values_destroy(values, MOST_THREADS);
}

static bool refuse_threads;

/* Stands in for the C library's, since no limit on processes binds root. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*start_routine)(void *),
                   void *arg)
{
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    return refuse_threads ? EAGAIN : create(thread, attr, start_routine, arg);
}

static void lives(unsigned count)
{
    open_store((assoc_config){0});
    reset_peak();
    uint64_t start = now_ns();
    for (unsigned i = 0; i < count; i++)
        live(0, LIFE_KEYS);
    report("ns", (double)(now_ns() - start) / count);
    report("peak", peak_rise());
    values_destroy(values, MOST_THREADS);
}

static void threadless(unsigned count)
{
    refuse_threads = true;
    lives(count);
}

const struct experiment experiments[] = {
    {"one_key", one_key}, {"one_object", one_object}, {"backlog", backlog},
    {"lives", lives},     {"threadless", threadless}, {0},
};
