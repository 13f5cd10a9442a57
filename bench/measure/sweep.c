/* Measures assoc_sweep on one thread: whole, beside assoc_remove_if, and in parts. Each object has
 * one key, and nothing is removed. */
#include "experiment.h"

enum { PARTS = 4096, ROUNDS = 5 };

static unsigned objects;

static assoc_verdict keep(void *shown, void *object, const void *key, void *value,
                          assoc_policy policy)
{
    (void)object, (void)key, (void)value, (void)policy;
    ++*(unsigned *)shown;
    return ASSOC_KEEP;
}

static bool is_dead(void *shown, void *object, const void *key, void *value, assoc_policy policy)
{
    return keep(shown, object, key, value, policy) == ASSOC_REMOVE;
}

static void remove_if(void)
{
    unsigned shown = 0;
    CONTENDER_CALL(&contender, assoc_remove_if)(store, NULL, is_dead, &shown);
    REQUIRE(shown == objects);
}

static void sweep_whole(void)
{
    unsigned shown = 0;
    REQUIRE(CONTENDER_CALL(&contender, assoc_sweep)(store, 0, 1, keep, &shown) == ASSOC_OK);
    REQUIRE(shown == objects);
}

/* The least that each part has taken: an interrupt can lengthen a part many times over. */
static uint64_t part_ns[PARTS];

static void sweep_in_parts(void)
{
    __typeof__(assoc_sweep) *sweep = CONTENDER_CALL(&contender, assoc_sweep);
    unsigned shown = 0;
    for (size_t i = 0; i < PARTS; i++) {
        size_t part = i * 1021 % PARTS; /* so that a neighbour has not just cached its table */
        uint64_t start = now_ns();
        REQUIRE(sweep(store, part, PARTS, keep, &shown) == ASSOC_OK);
        uint64_t ns = now_ns() - start;
        part_ns[part] = part_ns[part] && part_ns[part] < ns ? part_ns[part] : ns;
    }
    REQUIRE(shown == objects);
}

static void measure(unsigned count, assoc_policy policy)
{
    objects = count;
    open_store((assoc_config){0});
    for (unsigned i = 0; i < objects; i++)
        REQUIRE(contender.set(store, object_at(FIRST_OBJECT, i), key_at(0), values, policy) ==
                ASSOC_OK);
    settle();
    double ns[3];
    time_passes(3, (timed_pass *[]){remove_if, sweep_whole, sweep_in_parts}, ROUNDS, ns);
    uint64_t slowest = 0;
    for (size_t part = 0; part < PARTS; part++)
        slowest = part_ns[part] > slowest ? part_ns[part] : slowest;
    report("remove_if", ns[0]);
    report("whole", ns[1]);
    report("mean_part", ns[2] / PARTS);
    report("slowest_part", (double)slowest);
}

static void assigned(unsigned count)
{
    measure(count, ASSOC_ASSIGN);
}

static void retained(unsigned count)
{
    measure(count, ASSOC_RETAIN_NONATOMIC);
}

const struct experiment experiments[] = {{"assigned", assigned}, {"retained", retained}, {0}};
