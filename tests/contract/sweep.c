/* assoc_sweep. */
#include "test.h"

#include <stdatomic.h>
#include <string.h>

enum { OBJECTS = 6000 };

static assoc_verdict verdict;
static size_t shown;
static action *meanwhile; /* runs when KEY is first shown */

static assoc_verdict decree(void *argument, void *object, const void *key, void *value,
                            assoc_policy policy)
{
    assert_ptr_equal(argument, &verdict);
    assert_ptr_equal(object, OBJECT);
    shown++;
    if (key == KEY && meanwhile) {
        action *once = meanwhile;
        meanwhile = NULL;
        once();
    }
    assert_true(policy == ASSOC_ASSIGN || references(value) > 0);
    return verdict;
}

/* Gives every entry the same verdict, and returns how many were shown. */
static size_t sweep_all(assoc_verdict given, action *hook)
{
    verdict = given;
    shown = 0;
    meanwhile = hook;
    assert_ok(assoc_sweep(store, 0, 1, decree, &verdict));
    return shown;
}

static void set_objects(size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        assert_ok(assoc_set(store, object_at(i), KEY, A, ASSOC_ASSIGN));
}

static struct census {
    size_t part, kept_below;
    size_t times[OBJECTS], part_of[OBJECTS];
} census;

static assoc_verdict note(void *argument, void *object, const void *key, void *value,
                          assoc_policy policy)
{
    (void)argument, (void)key, (void)value, (void)policy;
    size_t index = object_index(object);
    if (index < OBJECTS) {
        census.times[index]++;
        census.part_of[index] = census.part;
    }
    return index < census.kept_below ? ASSOC_KEEP : ASSOC_REMOVE;
}

static void take_census(size_t parts, size_t objects, size_t kept_below)
{
    memset(&census, 0, sizeof census);
    census.kept_below = kept_below;
    for (; census.part < parts; census.part++)
        assert_ok(assoc_sweep(store, census.part, parts, note, NULL));
    for (size_t i = 0; i < objects; i++)
        assert_int_equal(census.times[i], 1);
}

TEST(G4_an_address_is_in_one_part_however_the_store_grows_and_shrinks)
{
    static const size_t part_counts[] = {1, 2, 7, 256, 1000};
    static struct census first;
    enum { FEW = 100 };
    for (size_t i = 0; i < COUNT(part_counts); i++) {
        set_objects(0, FEW);
        take_census(part_counts[i], FEW, FEW);
        first = census;
        set_objects(FEW, OBJECTS);
        take_census(part_counts[i], OBJECTS, FEW);
        assert_memory_equal(census.part_of, first.part_of, FEW * sizeof(size_t));
        assert_int_equal(stats_of(store).objects, FEW);
        take_census(part_counts[i], FEW, 0);
        assert_memory_equal(census.part_of, first.part_of, FEW * sizeof(size_t));
        assert_int_equal(stats_of(store).objects, 0);
    }
}

TEST(G4_the_parts_are_about_equal)
{
    size_t sizes[5] = {0}, mean = OBJECTS / COUNT(sizes);
    set_objects(0, OBJECTS);
    take_census(COUNT(sizes), OBJECTS, 0);
    for (size_t i = 0; i < OBJECTS; i++)
        sizes[census.part_of[i]]++;
    for (size_t part = 0; part < COUNT(sizes); part++)
        assert_in_range(sizes[part], mean / 2, mean * 2);
}

TEST(G4_survivors_are_shown_once_while_the_sweep_merges_their_tables)
{
    for (size_t survivors = 1; survivors < 20; survivors += 6) {
        set_objects(0, OBJECTS / 4);
        take_census(1, OBJECTS / 4, survivors);
    }
}

TEST(G4_any_number_of_parts_will_do)
{
    put(A, ASSOC_RETAIN);
    verdict = ASSOC_KEEP;
    /* Halving the part that has the object always leaves it in just one half. */
    for (size_t part = 0, parts = 2; parts; part *= 2, parts *= 2) {
        shown = 0;
        assert_ok(assoc_sweep(store, part, parts, decree, &verdict));
        size_t in_first_half = shown;
        assert_ok(assoc_sweep(store, part + 1, parts, decree, &verdict));
        assert_int_equal(shown, 1);
        part += !in_first_half;
    }
    assert_ok(assoc_sweep(store, SIZE_MAX - 1, SIZE_MAX, decree, &verdict));
}

enum { SWEEPERS = 4 };
static atomic_size_t condemned;

static assoc_verdict condemn_odd(void *argument, void *object, const void *key, void *value,
                                 assoc_policy policy)
{
    (void)argument, (void)key, (void)policy;
    require(references(value) > 0);
    condemned += object_index(object) % 2;
    return object_index(object) % 2 ? ASSOC_REMOVE : ASSOC_KEEP;
}

static void sweep_in_parts(size_t index)
{
    for (size_t part = 0; part <= index; part++)
        require(assoc_sweep(store, part, index + 1, condemn_odd, NULL) == ASSOC_OK);
}

TEST(G4_sweeps_may_race_each_other)
{
    enum { OWNERS = 600 };
    for (size_t i = 0; i < OWNERS; i++) {
        void *value = new_value();
        assert_ok(assoc_set(store, object_at(i), KEY, value, ASSOC_RETAIN_NONATOMIC));
        disown(value);
    }
    on_threads(SWEEPERS, sweep_in_parts);
    assert_true(condemned >= OWNERS / 2);
    for (size_t i = 0; i < OWNERS; i++)
        assert_int_equal(!assoc_get(store, object_at(i), KEY), i % 2);
}

SIZED_TEST(G5_a_sweep_removes_whatever_forbids_and_the_allocator_say)
{
    for (size_t i = 0; i < OWNING_POLICIES; i++) {
        fill(policies[i], 0x3);
        assert_int_equal(sweep_all(ASSOC_KEEP, NULL), key_count);
        assert_int_equal(sweep_all((assoc_verdict)3, NULL), key_count);
        assert_int_equal(filled_alive(), key_count);
        forbid(OBJECT);
        fail_allocations(0, SIZE_MAX);
        assert_int_equal(sweep_all(ASSOC_REMOVE, NULL), key_count);
        assert_int_equal(filled_alive(), 0);
        forbid(NULL);
        fail_allocations(0, 0);
        assert_as_new(OBJECT);
    }
}

SIZED_TEST(G5_a_value_outlives_its_entry_until_the_verdict_is_carried_out)
{
    fill(ASSOC_RETAIN_NONATOMIC, 0);
    sweep_all(ASSOC_REMOVE, dispose_object);
    assert_int_equal(filled_alive(), 0);
}

TEST(G5_an_assigned_value_is_not_retained)
{
    put(A, ASSOC_ASSIGN);
    assert_int_equal(sweep_all(ASSOC_REMOVE, NULL), 1);
    assert_log("");
    assert_null(peek(KEY));
}

/* Values are counts, and a new one takes the first address that is free. */
static int counts[2];

static void *count_up(void *context, void *value)
{
    (void)context;
    ++*(int *)value;
    return value;
}

static void count_down(void *context, void *value)
{
    (void)context;
    --*(int *)value;
}

static bool renew(void *counted, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)value;
    assert_ok(assoc_set(counted, object, key, NULL, policy));
    assert_ok(assoc_set(counted, object, key, &counts[counts[0] != 0], policy));
    return true;
}

static assoc_verdict renew_and_remove(void *counted, void *object, const void *key, void *value,
                                      assoc_policy policy)
{
    renew(counted, object, key, value, policy);
    return ASSOC_REMOVE;
}

TEST(G5_a_new_value_is_spared_where_remove_if_would_take_it_for_the_old)
{
    assoc_store *counted = new_store(
        (assoc_config){.size = sizeof(assoc_config), .retain = count_up, .release = count_down});
    assert_ok(assoc_set(counted, OBJECT, KEY, &counts[0], ASSOC_RETAIN));
    assert_ok(assoc_sweep(counted, 0, 1, renew_and_remove, counted));
    assert_ptr_equal(assoc_get(counted, OBJECT, KEY), &counts[1]);
    assert_int_equal(counts[0], 0);

    assert_ok(assoc_set(counted, OBJECT, KEY, &counts[0], ASSOC_RETAIN));
    assoc_remove_if(counted, NULL, renew, counted);
    assert_null(assoc_get(counted, OBJECT, KEY));
    assoc_store_destroy(counted);
}

static void let_a_go(void)
{
    disown(A);
}

SIZED_TEST(G5_a_weak_target_lives_while_it_is_judged_and_a_dead_one_goes_unshown)
{
    reopen(weak_config());
    add_neighbours();
    put(A, ASSOC_WEAK);
    assert_int_equal(sweep_all(ASSOC_KEEP, let_a_go), key_count);
    assert_int_equal(references(A), 0);
    assert_int_equal(sweep_all(ASSOC_KEEP, NULL), key_count - 1);
    assert_int_equal(stats_of(store).associations, key_count - 1);
    assert_int_equal(calls_of(WEAK_DESTROY), 1);
}

static assoc_verdict remove_some(void *remaining, void *object, const void *key, void *value,
                                 assoc_policy policy)
{
    (void)object, (void)key, (void)value, (void)policy;
    return (*(size_t *)remaining)-- ? ASSOC_REMOVE : ASSOC_STOP;
}

SIZED_TEST(G5_stop_keeps_the_entry_and_ends_the_call)
{
    enum { OWNERS = 50 };
    for (int owned = 0; owned < 2; owned++) {
        for (size_t i = 0; i < OWNERS; i++)
            set_keys(object_at(i), 0, key_count, A, owned ? ASSOC_RETAIN : ASSOC_ASSIGN);
        for (size_t left = OWNERS * key_count, step = 0; step < left; step += 1 + step) {
            size_t remaining = step;
            assert_ok(assoc_sweep(store, 0, 1, remove_some, &remaining));
            assert_int_equal(remaining, SIZE_MAX);
            left -= step;
            assert_int_equal(stats_of(store).associations, left);
        }
    }
}

static void sweep_from_another_thread(void)
{
    size_t remaining = SIZE_MAX;
    require(assoc_sweep(store, 0, 1, remove_some, &remaining) == ASSOC_OK);
    assoc_collect(store); /* which would hang if the blocked judge were inside a section */
}

static void block(void)
{
    on_another_thread(sweep_from_another_thread);
    assert_int_equal(stats_of(store).associations, 0);
    assert_int_equal(filled_alive(), 1);
}

SIZED_TEST(G5_a_blocked_judge_holds_up_nobody)
{
    fill(ASSOC_RETAIN, 0);
    sweep_all(ASSOC_KEEP, block);
    assert_int_equal(filled_alive(), 0);
}

TEST(G5_a_bad_argument_changes_nothing)
{
    put(A, ASSOC_RETAIN);
    verdict = ASSOC_REMOVE;
    assert_int_equal(assoc_sweep(NULL, 0, 1, decree, &verdict), ASSOC_INVALID);
    assert_int_equal(assoc_sweep(store, 0, 1, NULL, &verdict), ASSOC_INVALID);
    assert_int_equal(assoc_sweep(store, 0, 0, decree, &verdict), ASSOC_INVALID);
    assert_int_equal(assoc_sweep(store, 1, 1, decree, &verdict), ASSOC_INVALID);
    assert_int_equal(assoc_sweep(store, SIZE_MAX, SIZE_MAX, decree, &verdict), ASSOC_INVALID);
    assert_ptr_equal(peek(KEY), A);
}
