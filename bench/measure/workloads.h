/* The workloads: what one thread does to a store, step after step. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "contender.h"
#include "values.h"

/* No contender reads an object or a key, so they are addresses alone, spaced as malloc and a linker
 * would space them. */
enum { OBJECT_STRIDE = 48, KEY_STRIDE = 8 };
#define FIRST_OBJECT ((uintptr_t)0x100000000010)

/* Shared objects get about a value for each key. A thread's own objects draw on fewer, which stay
 * in the first-level cache. */
enum { VALUES_PER_WORKER = 2048, OWN_VALUES = 128 };

static inline void *object_at(uintptr_t first, uint64_t index)
{
    return (void *)(first + index * OBJECT_STRIDE);
}

static inline const void *key_at(uint64_t index)
{
    return (const void *)(0x55550000a000 + index * KEY_STRIDE);
}

/* One thread's state. A workload runs on a local copy, which the compiler keeps in registers. */
struct worker {
    _Alignas(CACHE_LINE) const struct contender *calls;
    assoc_store *store;
    struct value *values; /* this thread's, to store */
    uintptr_t objects;    /* the address of the first */
    uint64_t oldest;      /* the index of the first live object */
    uint64_t born;        /* how many of a generation are alive */
    uint64_t random;
    uint64_t wrong; /* results that cannot be right */
};

struct workload {
    const char *name;
    void (*run)(struct worker *worker, unsigned steps);
    double calls_per_step;
    unsigned objects, keys; /* what is set beforehand */
    bool shared;            /* all threads use the same objects; else each has its own */
    assoc_policy policy;    /* of what is set beforehand */
};

/* Ends with a NULL name. */
extern const struct workload workloads[];

/* Exits with a message if there is none of that name. "get:N", "retained:N" and "replace:N" run on
 * N objects; a process can use one of those at a time. */
const struct workload *workload_named(const char *name);

#endif
