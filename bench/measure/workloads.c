#include "workloads.h"

#include <math.h>

enum {
    SHARED_OBJECTS = 1024,
    OWN_OBJECTS = 512,
    MILLION_OBJECTS = 1000000,
    MOST_OBJECTS = 10000000,
    WIDE_OBJECTS = 16,
    WIDE_KEYS = 64,
    GENERATION = 256,
    MOST_KEYS_IN_A_LIFE = 8,
    ZIPF_QUANTILES = 16384,
};

#define INLINE static inline __attribute__((always_inline))

/* Defines `name` as a loop of the step given, in which `w` is the worker. */
#define WORKLOAD(name, step)                                                                       \
    static void name(struct worker *worker, unsigned steps)                                        \
    {                                                                                              \
        struct worker local = *worker, *w = &local;                                                \
        while (steps--)                                                                            \
            (step);                                                                                \
        *worker = local;                                                                           \
    }

INLINE uint64_t draw(struct worker *w, uint32_t bound)
{
    return random_below(&w->random, bound);
}

struct pair {
    void *object;
    const void *key;
};

INLINE struct pair any_pair(struct worker *w, unsigned objects, unsigned keys)
{
    uint64_t index = draw(w, objects * keys);
    return (struct pair){object_at(w->objects, index / keys), key_at(index % keys)};
}

static uint16_t zipf_ranks[ZIPF_QUANTILES];

__attribute__((constructor)) static void tabulate_zipf(void)
{
    double up_to[SHARED_OBJECTS], total = 0;
    for (unsigned rank = 0; rank < SHARED_OBJECTS; rank++)
        up_to[rank] = total += pow(rank + 1, -0.99);
    for (unsigned quantile = 0, rank = 0; quantile < ZIPF_QUANTILES; quantile++) {
        while (rank + 1 < SHARED_OBJECTS && up_to[rank] < total * (quantile + 0.5) / ZIPF_QUANTILES)
            rank++;
        zipf_ranks[quantile] = (uint16_t)rank;
    }
}

INLINE struct pair zipf_pair(struct worker *w)
{
    uint64_t index = draw(w, ZIPF_QUANTILES * 2);
    return (struct pair){object_at(w->objects, zipf_ranks[index / 2]), key_at(index % 2)};
}

INLINE void borrow(struct worker *w, struct pair pair)
{
    w->wrong += !w->calls->get(w->store, pair.object, pair.key);
}

INLINE void borrow_absent(struct worker *w, struct pair pair)
{
    void *stranger = object_at((uintptr_t)pair.object, SHARED_OBJECTS);
    w->wrong += !!w->calls->get(w->store, stranger, pair.key);
}

INLINE void retain_and_release(struct worker *w, struct pair pair)
{
    void *value = w->calls->get_retained(w->store, pair.object, pair.key);
    if (value)
        value_release(NULL, value);
    else
        w->wrong++;
}

INLINE void *store_one_of(struct worker *w, struct pair pair, unsigned values)
{
    void *value = &w->values[draw(w, values)];
    w->wrong += w->calls->set(w->store, pair.object, pair.key, value, ASSOC_RETAIN_NONATOMIC);
    return value;
}

INLINE void mix(struct worker *w, struct pair pair, unsigned percent_sets,
                void (*read)(struct worker *, struct pair))
{
    if (draw(w, 100) < percent_sets)
        store_one_of(w, pair, VALUES_PER_WORKER);
    else
        read(w, pair);
}

/* An object dies, and the next at its address gains `keys` keys and reads each twice. */
INLINE void live_again(struct worker *w, unsigned keys)
{
    void *object = object_at(w->objects, draw(w, OWN_OBJECTS)), *values[MOST_KEYS_IN_A_LIFE];
    w->calls->dispose(w->store, object);
    for (unsigned key = 0; key < keys; key++)
        values[key] = store_one_of(w, (struct pair){object, key_at(key)}, OWN_VALUES);
    for (unsigned i = 0; i < 2 * keys; i++)
        w->wrong += w->calls->get(w->store, object, key_at(i % keys)) != values[i % keys];
}

/* An object is born at an address never used before, and the oldest dies. */
INLINE void move_on(struct worker *w)
{
    void *newest = object_at(w->objects, w->oldest + OWN_OBJECTS);
    store_one_of(w, (struct pair){newest, key_at(0)}, OWN_VALUES);
    w->calls->dispose(w->store, object_at(w->objects, w->oldest++));
}

/* An object is born, and each of its keys is missed, set and read. When a whole generation is
 * alive, it first dies. Half have 1 key, a quarter 2, and the rest 3 to 8: 2.375 on average. */
INLINE void join_generation(struct worker *w)
{
    if (w->born == GENERATION)
        while (w->born)
            w->calls->dispose(w->store, object_at(w->objects, GENERATION - w->born--));
    void *object = object_at(w->objects, w->born++);
    uint64_t lot = draw(w, 24), keys = lot < 12 ? 1 : lot < 18 ? 2 : lot - 15;
    for (unsigned key = 0; key < keys; key++) {
        w->wrong += !!w->calls->get(w->store, object, key_at(key));
        void *value = store_one_of(w, (struct pair){object, key_at(key)}, OWN_VALUES);
        w->wrong += w->calls->get(w->store, object, key_at(key)) != value;
    }
}

WORKLOAD(get, borrow(w, any_pair(w, SHARED_OBJECTS, 2)))
WORKLOAD(get_one, borrow(w, (struct pair){object_at(w->objects, 0), key_at(0)}))
WORKLOAD(get_1m, borrow(w, any_pair(w, MILLION_OBJECTS, 1)))
WORKLOAD(get_4, borrow(w, any_pair(w, SHARED_OBJECTS, 4)))
WORKLOAD(get_wide, borrow(w, any_pair(w, WIDE_OBJECTS, WIDE_KEYS)))
WORKLOAD(miss, borrow_absent(w, any_pair(w, SHARED_OBJECTS, 2)))
WORKLOAD(retained, retain_and_release(w, any_pair(w, OWN_OBJECTS, 2)))
WORKLOAD(atomic, borrow(w, any_pair(w, OWN_OBJECTS, 2)))
WORKLOAD(replace, store_one_of(w, any_pair(w, OWN_OBJECTS, 2), OWN_VALUES))
WORKLOAD(replace_4, store_one_of(w, any_pair(w, OWN_OBJECTS, 4), OWN_VALUES))
WORKLOAD(mixed, mix(w, any_pair(w, SHARED_OBJECTS, 2), 5, borrow))
WORKLOAD(mixed_retained, mix(w, any_pair(w, SHARED_OBJECTS, 2), 10, retain_and_release))
WORKLOAD(zipf, mix(w, zipf_pair(w), 5, borrow))
WORKLOAD(lifecycle, live_again(w, 2))
WORKLOAD(lifecycle_4, live_again(w, 4))
WORKLOAD(lifecycle_8, live_again(w, 8))
WORKLOAD(generation, join_generation(w))
WORKLOAD(fresh, move_on(w))

const struct workload workloads[] = {
    {"get", get, 1, SHARED_OBJECTS, 2, true, ASSOC_RETAIN_NONATOMIC},
    {"get_one", get_one, 1, SHARED_OBJECTS, 2, true, ASSOC_RETAIN_NONATOMIC},
    {"get_1m", get_1m, 1, MILLION_OBJECTS, 1, true, ASSOC_RETAIN_NONATOMIC},
    {"get_4", get_4, 1, SHARED_OBJECTS, 4, true, ASSOC_RETAIN_NONATOMIC},
    {"get_wide", get_wide, 1, WIDE_OBJECTS, WIDE_KEYS, true, ASSOC_RETAIN_NONATOMIC},
    {"miss", miss, 1, SHARED_OBJECTS, 2, true, ASSOC_RETAIN_NONATOMIC},
    {"retained", retained, 1, OWN_OBJECTS, 2, false, ASSOC_RETAIN_NONATOMIC},
    {"atomic", atomic, 1, OWN_OBJECTS, 2, false, ASSOC_RETAIN},
    {"replace", replace, 1, OWN_OBJECTS, 2, false, ASSOC_RETAIN_NONATOMIC},
    {"replace_4", replace_4, 1, OWN_OBJECTS, 4, false, ASSOC_RETAIN_NONATOMIC},
    {"mixed", mixed, 1, SHARED_OBJECTS, 2, true, ASSOC_RETAIN_NONATOMIC},
    {"mixed_retained", mixed_retained, 1, SHARED_OBJECTS, 2, true, ASSOC_RETAIN_NONATOMIC},
    {"zipf", zipf, 1, SHARED_OBJECTS, 2, true, ASSOC_RETAIN_NONATOMIC},
    {"lifecycle", lifecycle, 7, OWN_OBJECTS, 2, false, ASSOC_RETAIN_NONATOMIC},
    {"lifecycle_4", lifecycle_4, 13, OWN_OBJECTS, 4, false, ASSOC_RETAIN_NONATOMIC},
    {"lifecycle_8", lifecycle_8, 25, OWN_OBJECTS, 8, false, ASSOC_RETAIN_NONATOMIC},
    {"generation", generation, 3 * 2.375 + 1, GENERATION, 0, false, ASSOC_RETAIN_NONATOMIC},
    {"fresh", fresh, 2, OWN_OBJECTS, 1, false, ASSOC_RETAIN_NONATOMIC},
    {0},
};

/* These three again, on any number of objects. The others keep theirs as a constant, which saves
 * the loop a multiplication. */
static struct workload sized;

WORKLOAD(get_sized, borrow(w, any_pair(w, sized.objects, 2)))
WORKLOAD(retained_sized, retain_and_release(w, any_pair(w, sized.objects, 2)))
WORKLOAD(replace_sized, store_one_of(w, any_pair(w, sized.objects, 2), OWN_VALUES))

static const struct workload sized_workloads[] = {
    {"get:", get_sized, 1, 0, 2, true, ASSOC_RETAIN_NONATOMIC},
    {"retained:", retained_sized, 1, 0, 2, false, ASSOC_RETAIN_NONATOMIC},
    {"replace:", replace_sized, 1, 0, 2, false, ASSOC_RETAIN_NONATOMIC},
    {0},
};

const struct workload *workload_named(const char *name)
{
    for (const struct workload *each = sized_workloads; each->name; each++) {
        if (strncmp(name, each->name, strlen(each->name)) == 0) {
            sized = *each;
            sized.objects = parse_number("OBJECTS", name + strlen(each->name), MOST_OBJECTS);
            return &sized;
        }
    }
    for (size_t i = 0; workloads[i].name; i++)
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    errx(EXIT_USAGE, "no workload '%s'", name);
}
