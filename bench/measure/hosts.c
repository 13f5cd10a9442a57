/* Measures the calls for weak values and collectors, each beside the plain call that is nearest to
 * it, on one thread. */
#include "experiment.h"

enum { GETS = 16384, GET_ROUNDS = 201, WALK_ROUNDS = 7 };
enum { STRONG_KEY, WEAK_KEY };

static unsigned objects;

/* The targets never die, so a load is no more than a retain: what is left is the store's cost. */
static bool weak_init(void *context, void **slot, void *target)
{
    (void)context;
    *slot = target;
    return true;
}

static void *weak_load(void *context, void **slot)
{
    return value_retain(context, *slot);
}

static void weak_destroy(void *context, void **slot)
{
    (void)context;
    *slot = NULL;
}

static void get_at_random(uint64_t key)
{
    static uint64_t random;
    for (unsigned i = 0; i < GETS; i++) {
        void *object = object_at(FIRST_OBJECT, random_below(&random, objects));
        void *value = contender.get_retained(store, object, key_at(key));
        REQUIRE(value == values);
        value_release(NULL, value);
    }
}

static void get_strong(void)
{
    get_at_random(STRONG_KEY);
}

static void get_weak(void)
{
    get_at_random(WEAK_KEY);
}

static void weak(unsigned count)
{
    objects = count;
    open_store((assoc_config){
        .weak_init = weak_init, .weak_load = weak_load, .weak_destroy = weak_destroy});
    fill(objects, 1);
    for (unsigned i = 0; i < objects; i++)
        REQUIRE(contender.set(store, object_at(FIRST_OBJECT, i), key_at(WEAK_KEY), values,
                              ASSOC_WEAK) == ASSOC_OK);
    double ns[2];
    time_passes(2, (timed_pass *[]){get_strong, get_weak}, GET_ROUNDS, ns);
    report("strong", ns[0] / GETS);
    report("weak", ns[1] / GETS);
}

static void *keep(void *shown, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)object, (void)key, (void)policy;
    ++*(unsigned *)shown;
    return value;
}

static bool go_on(void *shown, void *object, const void *key, void *value, assoc_policy policy)
{
    return keep(shown, object, key, value, policy) != NULL;
}

static bool is_dead(void *shown, void *object, const void *key, void *value, assoc_policy policy)
{
    return keep(shown, object, key, value, policy) == NULL;
}

/* Defines a pass of `call` over the whole store, which must show every entry. */
#define WALK(name, call, callback)                                                                 \
    static void name(void)                                                                         \
    {                                                                                              \
        unsigned shown = 0;                                                                        \
        CONTENDER_CALL(&contender, call)(store, NULL, callback, &shown);                           \
        REQUIRE(shown >= objects);                                                                 \
    }

WALK(visit, assoc_visit_stopped, go_on)
WALK(sweep, assoc_remove_if, is_dead)
WALK(rewrite, assoc_rewrite, keep)

static void walks(unsigned count)
{
    objects = count;
    open_store((assoc_config){0});
    fill(objects, 1);
    settle();
    double ns[3];
    time_passes(3, (timed_pass *[]){visit, sweep, rewrite}, WALK_ROUNDS, ns);
    report("visit", ns[0]);
    report("sweep", ns[1]);
    report("rewrite", ns[2]);
}

const struct experiment experiments[] = {{"weak", weak}, {"walks", walks}, {0}};
