/* Checks a contender: every result and every reference count against a model, on one thread; then
 * the workloads' own results and ledger, on THREADS. */
#include "trial.h"

enum { OBJECTS = 2000, KEYS = 40, VALUES = 64, STEPS = 150000 };

static struct contender contender;
static assoc_store *store;
static struct value *values;

static struct entry {
    struct value *value;
    bool owned, atomic;
} model[OBJECTS][KEYS];
static long owned_references[VALUES];

static struct value *pool;

static void autorelease(void *context, void *value)
{
    (void)context;
    REQUIRE(!pool);
    pool = value;
}

static unsigned draw(unsigned bound)
{
    static unsigned seed = 1;
    return (unsigned)rand_r(&seed) % bound;
}

static void model_set(struct entry *entry, struct entry next)
{
    if (entry->owned)
        owned_references[entry->value - values]--;
    if (next.owned)
        owned_references[next.value - values]++;
    *entry = next;
}

static void set(unsigned object, unsigned key, struct value *value)
{
    static const assoc_policy policies[] = {ASSOC_ASSIGN, ASSOC_RETAIN_NONATOMIC, ASSOC_RETAIN};
    assoc_policy policy = policies[draw(3)];
    REQUIRE(contender.set(store, object_at(FIRST_OBJECT, object), key_at(key), value, policy) ==
            ASSOC_OK);
    model_set(&model[object][key], (struct entry){value, value && policy != ASSOC_ASSIGN,
                                                  value && policy == ASSOC_RETAIN});
}

static void dispose(unsigned object)
{
    contender.dispose(store, object_at(FIRST_OBJECT, object));
    for (unsigned key = 0; key < KEYS; key++)
        model_set(&model[object][key], (struct entry){0});
}

static void compare(unsigned object, unsigned key)
{
    struct value *expected = model[object][key].value;
    REQUIRE(contender.get(store, object_at(FIRST_OBJECT, object), key_at(key)) == expected);
    REQUIRE(pool == (model[object][key].atomic ? expected : NULL));
    if (pool)
        value_release(NULL, pool);
    pool = NULL;
    REQUIRE(contender.get_retained(store, object_at(FIRST_OBJECT, object), key_at(key)) ==
            expected);
    if (expected)
        value_release(NULL, expected);
    for (unsigned i = 0; i < VALUES; i++)
        REQUIRE(values[i].references == 1 + owned_references[i]);
}

static void check_against_model(void)
{
    store = contender_create_store(&contender, (assoc_config){.autorelease = autorelease});
    values = values_create(VALUES);
    for (unsigned step = 0; step < STEPS; step++) {
        /* Most objects have few keys, and a few have enough to grow their own tables. */
        bool wide = draw(2);
        unsigned object = draw(wide ? 8 : OBJECTS), key = draw(wide ? KEYS : 3);
        unsigned choice = draw(wide ? 400 : 4);
        compare(object, key);
        if (choice == 0)
            dispose(object);
        else
            set(object, key, choice % 4 == 1 ? NULL : &values[draw(VALUES)]);
        compare(object, key);
    }
    for (unsigned object = 0; object < OBJECTS; object++)
        dispose(object);
    values_destroy(values, VALUES);
    contender.store_destroy(store);
}

static void run_briefly(struct trial *trial, unsigned thread)
{
    trial->workload->run(&trial->workers[thread], 4000);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_USAGE, "arguments: LIBRARY THREADS");
    unsigned threads = parse_number("THREADS", argv[2], MOST_THREADS);
    contender = contender_load(argv[1]);
    check_against_model();
    for (const struct workload *workload = workloads; workload->name; workload++) {
        if (workload == workload_named("get_1m")) /* slow to fill, and otherwise the same as get */
            continue;
        struct trial *trial = trial_create(contender, workload, threads, 1);
        trial_run_threads(trial, run_briefly);
        trial_destroy(trial);
    }
    return EXIT_SUCCESS;
}
