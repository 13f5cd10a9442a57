/* Random calls on one thread, each checked against the sequential model. A call may give
 * ASSOC_NO_MEMORY only if the contract lets it and the allocator has just refused. */
#include "test.h"

#include <dice.h>
#include <flags.h>
#include <history/model.h>
#include <inttypes.h>
#include <runtime/call.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { KEYS = HISTORY_KEYS, PHASES = 4, MAX_OBJECTS = 600 };

/* A modelled value has one reference: the store's if it is owned, else the test's. */
static struct model models[MAX_OBJECTS];

/* What the models have yet to follow. */
static struct history_call noted[2 * MAX_OBJECTS * KEYS];
static _Atomic uint64_t ticks;
static struct history history = {noted, .capacity = COUNT(noted), .clock = &ticks};

/* Prints the seed and returns it: ASSOC_TEST_SEED from the environment, or a fresh one. */
static uint64_t choose_seed(void)
{
    uint64_t seed = 0;
    const char *given = getenv("ASSOC_TEST_SEED");
    if (given)
        seed = parse_number("ASSOC_TEST_SEED", given, 0, UINT64_MAX);
    else
        assert_int_equal(getrandom(&seed, sizeof(uint32_t), 0), sizeof(uint32_t));
    print_message("ASSOC_TEST_SEED=%" PRIu64 "\n", seed);
    return seed;
}

static void follow(const struct history_call *call)
{
    struct model *model = &models[call->object];
    size_t releases = 0;
    enum model_outcome outcome = MODEL_PASSED;
    while (outcome == MODEL_PASSED)
        outcome = model_step(model, &models[call->object ^ 1], call, &releases);
    if (outcome == MODEL_REFUSED)
        history_print_call(call, stderr);
    require(outcome == MODEL_FINISHED);
}

/* A sweep has noted its clears ahead of the reads that led to them. */
static void catch_up(void)
{
    for (int clears = 0; clears < 2; clears++)
        for (size_t i = 0; i < history.count; i++)
            if ((noted[i].kind == CALL_REMOVE_IF) == clears)
                follow(&noted[i]);
    history.count = 0;
}

static void make(struct call call)
{
    call.history = &history;
    call_make(&call);
    catch_up();
    if (call.value && call.status == ASSOC_OK && owns(call.policy))
        disown(call.value);
    if (call.held)
        assert_int_equal(references(call.held), owns(call.result_policy) ? 1 : 2);
    value_release(call.held);
}

/* Shows one object, or all. */
static void show(enum call_kind kind, void *object, size_t objects)
{
    static struct sighting seen[MAX_OBJECTS * KEYS];
    struct visit visit = {object ? object_index(object) : 0,
                          object ? 1 : objects,
                          KEYS,
                          .stopped = kind == CALL_VISIT && !object,
                          seen,
                          .judge = any_verdict};
    make((struct call){kind, .object = object, .visit = &visit});
    for (size_t i = 0; kind == CALL_REMOVE_IF && i < visit.objects * KEYS; i++)
        assert_false(models[visit.first + i / KEYS].entries[i % KEYS].dead);
}

static void step(size_t objects, bool growing)
{
    /* Each form that an object has, full and overfull. Twins have the same. */
    static const unsigned key_ranges[] = {KEYS, 1, 3, 4, 8, 9, 16, 17};
    static const enum call_kind setters[] = {CALL_SET, CALL_GET_OR_SET, CALL_COMPARE_AND_SET};
    static const enum call_kind on_key[] = {CALL_SET, CALL_COMPARE_AND_SET, CALL_TAKE};
    static const enum call_kind on_object[] = {CALL_REMOVE_ALL, CALL_DISPOSE, CALL_VISIT,
                                               CALL_REMOVE_IF,  CALL_REWRITE, CALL_MOVE};
    size_t index = roll(objects), keys = key_ranges[index / 2 % COUNT(key_ranges)],
           key = roll(keys);
    const struct model before = models[index];
    bool sets = (growing && !one_in(8)) || one_in(7);
    struct call call = {sets        ? PICK(setters)
                        : one_in(2) ? PICK(on_key)
                                    : PICK(on_object),
                        .object = object_at(index), .key = key_at(key), .to = object_at(index ^ 1)};
    if (sets) {
        call.value = new_value();
        call.policy = (one_in(6) ? ASSOC_WEAK : PICK(policies)) | (one_in(8) ? ASSOC_SYSTEM : 0);
    }
    uintptr_t present = model_read(&before, key).value;
    if (call.kind == CALL_COMPARE_AND_SET)
        call.expected = one_in(4) ? A : present ? POOL_WORD(present) : NULL;
    if (call.kind == CALL_VISIT || call.kind == CALL_REMOVE_IF || call.kind == CALL_REWRITE)
        show(call.kind, call.object, objects);
    else
        make(call);

    for (size_t k = 0; k < KEYS && call.kind != CALL_MOVE; k++) {
        struct model_entry old = model_read(&before, k);
        if (old.value && old.value != models[index].entries[k].value)
            assert_int_equal(references(POOL_WORD(old.value)), !owns(old.policy));
    }
    struct model_entry doomed = model_read(&models[index], roll(keys));
    if (weakly(doomed.policy))
        disown(POOL_WORD(doomed.value));
    make((struct call){CALL_GET, .object = call.object, .key = call.key});
    make((struct call){CALL_GET_RETAINED, .object = call.object, .key = call.key});
}

static void compare_everything(size_t objects)
{
    check_invariants();
    show(CALL_VISIT, NULL, objects);
    size_t occupied = 0, associations = 0, slots = 0;
    for (size_t i = 0; i < objects; i++) {
        size_t before = associations;
        for (size_t key = 0; key < KEYS; key++) {
            associations += models[i].entries[key].value != 0;
            slots += weakly(models[i].entries[key].policy);
        }
        occupied += associations > before;
    }
    assert_int_equal(stats_of(store).associations, associations);
    assert_int_equal(stats_of(store).objects, occupied);
    assert_int_equal(pool_weak_references(), slots);
}

/* Makes `steps` calls on `store`, which must be empty, growing and shrinking it twice. */
static void run_model(uint64_t seed, size_t objects, size_t steps)
{
    obituaries = &history;
    memset(models, 0, objects * sizeof *models);
    dice_seed(seed, 0);
    for (size_t phase = 0; phase < PHASES; phase++) {
        for (size_t i = 0; i < steps / PHASES; i++)
            step(objects, phase % 2 == 0);
        compare_everything(objects);
        show(one_in(2) ? CALL_REMOVE_IF : CALL_REWRITE, NULL, objects);
        if (one_in(2))
            assoc_collect(store);
    }
    compare_everything(objects);
    obituaries = NULL;
}

TEST(C1_a_random_run_matches_the_model)
{
    static const size_t populations[] = {2, 16, 64, MAX_OBJECTS};
    uint64_t seed = choose_seed();
    for (size_t i = 0; i < COUNT(populations); i++) {
        reopen(flagged(i % 2 ? ASSOC_KEY_AS_CONTEXT : 0));
        run_model(seed, populations[i], 10000);
    }
}

/* Each run ends with a destroy under the same failure, which must give everything back. */
static void fail_each_allocation(size_t refused)
{
    static const size_t populations[] = {2, 16};
    uint64_t seed = choose_seed();
    for (size_t i = 0; i < COUNT(populations); i++) {
        size_t allowed = 0;
        do {
            open_store(flagged(ASSOC_MANUAL_COLLECT | (i % 2 ? ASSOC_KEY_AS_CONTEXT : 0)));
            fail_allocations(allowed++, refused);
            run_model(seed, populations[i], 300);
            close_store();
        } while (refused_allocations());
        assert_true(allowed > 1);
    }
}

TEST(W5_the_nth_allocation_fails_once_for_every_n)
{
    close_store();
    fail_each_allocation(1);
}

TEST(C6_allocation_fails_from_the_nth_on_for_every_n)
{
    close_store();
    fail_each_allocation(SIZE_MAX);
}
