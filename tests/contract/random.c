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
        outcome = model_step(model, call, &releases);
    if (outcome == MODEL_REFUSED)
        history_print_call(call, stderr);
    require(outcome == MODEL_FINISHED);
}

static void make(struct call call)
{
    static struct history_call noted[MAX_OBJECTS * KEYS];
    _Atomic uint64_t clock = 0;
    call.history = &(struct history){noted, .capacity = COUNT(noted), .clock = &clock};
    call_make(&call);
    for (size_t i = 0; i < call.history->count; i++)
        follow(&noted[i]);
    if (call.value && call.status == ASSOC_OK && owns(call.policy))
        disown(call.value);
    if (call.held)
        assert_int_equal(references(call.held), call.kind == CALL_TAKE ? 1 : 2);
    value_release(call.held);
}

static void visit(void *object, size_t first, size_t objects)
{
    static struct sighting seen[MAX_OBJECTS * KEYS];
    struct visit visit = {first, objects, KEYS, .stopped = !object, .seen = seen};
    make((struct call){CALL_VISIT, .object = object, .visit = &visit});
}

static void step(size_t objects, bool growing)
{
    static const unsigned key_ranges[] = {KEYS, 1, 2, 3, 5};
    static const enum call_kind setters[] = {CALL_SET, CALL_GET_OR_SET, CALL_COMPARE_AND_SET};
    static const enum call_kind others[] = {CALL_SET,        CALL_COMPARE_AND_SET, CALL_TAKE,
                                            CALL_REMOVE_ALL, CALL_DISPOSE,         CALL_VISIT};
    size_t index = roll(objects), key = roll(key_ranges[index % COUNT(key_ranges)]);
    const struct model before = models[index];
    bool sets = (growing && !one_in(8)) || one_in(7);
    struct call call = {sets ? PICK(setters) : PICK(others), .object = object_at(index),
                        .key = key_at(key)};
    if (sets) {
        call.value = new_value();
        call.policy = PICK(policies) | (one_in(8) ? ASSOC_SYSTEM : 0);
    }
    uintptr_t present = before.entries[key].value;
    if (call.kind == CALL_COMPARE_AND_SET)
        call.expected = one_in(4) ? A : present ? POOL_WORD(present) : NULL;
    if (call.kind == CALL_VISIT)
        visit(call.object, index, 1);
    else
        make(call);

    for (const struct model_entry *old = before.entries; old < before.entries + KEYS; old++)
        if (old->value && old->value != models[index].entries[old - before.entries].value)
            assert_int_equal(references(POOL_WORD(old->value)), !owns(old->policy));
    make((struct call){CALL_GET, .object = call.object, .key = call.key});
    make((struct call){CALL_GET_RETAINED, .object = call.object, .key = call.key});
}

static void compare_everything(size_t objects)
{
    visit(NULL, 0, objects);
    size_t occupied = 0, associations = 0;
    for (size_t i = 0; i < objects; i++) {
        size_t before = associations;
        for (size_t key = 0; key < KEYS; key++)
            associations += models[i].entries[key].value != 0;
        occupied += associations > before;
    }
    assert_int_equal(stats_of(store).associations, associations);
    assert_int_equal(stats_of(store).objects, occupied);
}

/* Makes `steps` calls on `store`, which must be empty, growing and shrinking it twice. */
static void run_model(uint64_t seed, size_t objects, size_t steps)
{
    memset(models, 0, objects * sizeof *models);
    dice_seed(seed, 0);
    for (size_t phase = 0; phase < PHASES; phase++) {
        for (size_t i = 0; i < steps / PHASES; i++)
            step(objects, phase % 2 == 0);
        compare_everything(objects);
        if (one_in(2))
            assoc_collect(store);
    }
    compare_everything(objects);
}

TEST(C1_a_random_run_matches_the_model)
{
    static const size_t populations[] = {1, 5, 60, MAX_OBJECTS};
    uint64_t seed = choose_seed();
    for (size_t i = 0; i < COUNT(populations); i++) {
        reopen(host_config());
        run_model(seed, populations[i], 10000);
    }
}

/* Each run ends with a destroy under the same failure, which must give everything back. */
static void fail_each_allocation(size_t refused)
{
    static const size_t populations[] = {1, 30};
    uint64_t seed = choose_seed();
    for (size_t i = 0; i < COUNT(populations); i++) {
        size_t allowed = 0;
        do {
            open_store(manual_config());
            fail_allocations(allowed++, refused);
            run_model(seed, populations[i], 500);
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
