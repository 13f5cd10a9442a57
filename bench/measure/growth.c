/* Measures how the cost of a call follows the size and the layout of a store, on one thread. */
#include "experiment.h"

enum { LEAST_SETS = 200000, STRIDE_OBJECTS = 32768, REPEATS = 3 };

/* The most that `gauge` rises in one set, while the store grows. */
static double most_in_one_set(unsigned objects, uint64_t (*gauge)(void))
{
    uint64_t most = 0, before = gauge();
    for (unsigned i = 0; i < objects; i++) {
        set(i, 0, values);
        uint64_t after = gauge();
        most = after - before > most ? after - before : most;
        before = after;
    }
    REQUIRE(values->references == 1L + objects);
    return (double)most;
}

static void slowest(unsigned objects)
{
    open_store((assoc_config){0});
    report("ns", most_in_one_set(objects, now_ns));
}

static _Thread_local uint64_t allocated;

static uint64_t allocated_so_far(void)
{
    return allocated;
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    allocated += size;
    return plain_allocate(context, size, alignment);
}

static void largest(unsigned objects)
{
    open_store((assoc_config){.allocate = allocate, .deallocate = plain_deallocate});
    report("bytes", most_in_one_set(objects, allocated_so_far));
}

/* The mean time of a set while new stores are filled, their growth included. */
static void report_fill_cost(unsigned objects, unsigned keys)
{
    uint64_t ns = 0, sets = 0;
    for (; sets < LEAST_SETS; sets += (uint64_t)objects * keys) {
        store = contender_create_store(&contender, (assoc_config){0});
        uint64_t start = now_ns();
        fill(objects, keys);
        ns += now_ns() - start;
        for (unsigned object = 0; object < objects; object++)
            dispose(object);
        contender.store_destroy(store);
    }
    report("ns", (double)ns / (double)sets);
}

static void objects(unsigned count)
{
    report_fill_cost(count, 1);
}

static void keys(unsigned count)
{
    report_fill_cost(1, count);
}

/* The mean time to set, get and dispose of an object, when objects are `stride` bytes apart. */
static double life_cost(uintptr_t stride)
{
    const uintptr_t end = FIRST_OBJECT + stride * STRIDE_OBJECTS;
    open_store((assoc_config){0});
    uint64_t start = now_ns();
    for (uintptr_t object = FIRST_OBJECT; object < end; object += stride)
        REQUIRE(contender.set(store, (void *)object, key_at(0), values, ASSOC_RETAIN_NONATOMIC) ==
                ASSOC_OK);
    for (uintptr_t object = FIRST_OBJECT; object < end; object += stride)
        REQUIRE(contender.get(store, (void *)object, key_at(0)) == values);
    for (uintptr_t object = FIRST_OBJECT; object < end; object += stride)
        contender.dispose(store, (void *)object);
    uint64_t ns = now_ns() - start;
    contender.store_destroy(store);
    return (double)ns / STRIDE_OBJECTS;
}

/* Sums, not minima: each store has its own hash seed, and a bad one must count. */
static void stride(unsigned bytes)
{
    double usual = 0, strided = 0;
    life_cost(OBJECT_STRIDE); /* the first store pays for the heap's pages */
    for (unsigned i = 0; i < REPEATS; i++) {
        usual += life_cost(OBJECT_STRIDE);
        strided += life_cost(bytes);
    }
    report("ns", strided / REPEATS);
    report("over_usual", strided / usual);
}

const struct experiment experiments[] = {
    {"slowest", slowest}, {"largest", largest}, {"objects", objects},
    {"keys", keys},       {"stride", stride},   {0},
};
