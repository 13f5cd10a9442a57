/* Both visits, and the statistics. */
#include "test.h"

#include <string.h>

static struct sightings {
    size_t total, stop_after, of_key[MAX_KEYS];
    void *value[MAX_KEYS];
    assoc_policy policy[MAX_KEYS];
    action *meanwhile;
} seen;

static bool note_entry(void *argument, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    require(argument == &seen && value);
    if (seen.meanwhile)
        seen.meanwhile();
    require(!owns(policy) || references(value) > 0);
    for (size_t i = 0; i < MAX_KEYS; i++) {
        if (object == OBJECT && key == key_at(i)) {
            seen.of_key[i]++;
            seen.value[i] = value;
            seen.policy[i] = policy;
        }
    }
    return ++seen.total != seen.stop_after;
}

static void visit(struct sightings start)
{
    seen = start;
    assert_ok(assoc_visit(store, OBJECT, note_entry, &seen));
}

static void visit_stopped(const void *object, size_t stop_after)
{
    seen = (struct sightings){.stop_after = stop_after};
    assoc_visit_stopped(store, object, note_entry, &seen);
}

static void assert_each_key_seen_once(void)
{
    for (size_t i = 0; i < key_count; i++)
        assert_int_equal(seen.of_key[i], 1);
}

static void assert_saw_what_was_filled(assoc_policy policy)
{
    assert_each_key_seen_once();
    assert_int_equal(seen.total, key_count);
    for (size_t i = 0; i < key_count; i++) {
        assert_ptr_equal(seen.value[i], filled[i]);
        assert_int_equal(seen.policy[i], policy | (i == 0 ? ASSOC_SYSTEM : 0));
    }
}

SIZED_TEST(X5_visit_reports_each_entry_once_with_its_policy)
{
    populate(0, 50);
    for (size_t i = 0; i < OWNING_POLICIES; i++) {
        fill(policies[i], 1);
        visit((struct sightings){0});
        assert_saw_what_was_filled(policies[i]);
    }
}

SIZED_TEST(X5_visit_does_not_retain_assigned_values)
{
    add_neighbours();
    put(A, ASSOC_ASSIGN);
    visit((struct sightings){0});
    assert_each_key_seen_once();
    assert_log("");
}

SIZED_TEST(X5_the_visitor_stops_the_visit)
{
    fill(ASSOC_RETAIN, 0);
    for (size_t limit = 1; limit <= key_count; limit++) {
        visit((struct sightings){.stop_after = limit});
        assert_int_equal(seen.total, limit);
    }
}

static void replace_everything(void)
{
    fill(ASSOC_COPY_NONATOMIC, 0);
}

static void add_keys_and_collect(void)
{
    for (size_t i = 0; i < 8; i++)
        assert_ok(assoc_set(store, OBJECT, key_at(MAX_KEYS + 8 * seen.total + i), A, 0));
    assoc_collect(store);
}

SIZED_TEST(X5_replacing_and_growing_do_not_interrupt_an_entry)
{
    fill(ASSOC_RETAIN, 0);
    visit((struct sightings){.meanwhile = replace_everything});
    assert_each_key_seen_once();
    visit((struct sightings){.meanwhile = add_keys_and_collect, .stop_after = 1000});
    assert_each_key_seen_once();
}

static void dispose_and_refill_backwards(void)
{
    dispose_object();
    for (size_t i = key_count; i--;)
        assert_ok(assoc_set(store, OBJECT, key_at(i), A, ASSOC_RETAIN));
}

SIZED_TEST(X5_a_value_outlives_its_entry_and_no_key_is_reported_twice)
{
    action *const removals[] = {dispose_object, dispose_and_refill_backwards};
    for (size_t i = 0; i < COUNT(removals); i++) {
        fill(ASSOC_RETAIN, 0);
        visit((struct sightings){.meanwhile = removals[i]});
        assert_true(seen.total > 0);
        for (size_t k = 0; k < key_count; k++)
            assert_in_range(seen.of_key[k], 0, 1);
        assert_int_equal(filled_alive(), 0);
    }
}

SIZED_TEST(X5_a_visit_without_memory_reports_all_or_nothing)
{
    fill(ASSOC_RETAIN, 0);
    seen = (struct sightings){0};
    fail_allocations(0, SIZE_MAX);
    assoc_status status = assoc_visit(store, OBJECT, note_entry, &seen);
    assert_int_equal(status, seen.total ? ASSOC_OK : ASSOC_NO_MEMORY);
    assert_true(seen.total ? seen.total == key_count : refused_allocations() > 0);
}

TEST(X5_a_null_or_empty_object_visits_nothing)
{
    put(A, ASSOC_RETAIN);
    seen = (struct sightings){0};
    assert_ok(assoc_visit(store, NULL, note_entry, &seen));
    assert_ok(assoc_visit(store, object_at(1), note_entry, &seen));
    assert_int_equal(assoc_visit(NULL, OBJECT, note_entry, &seen), ASSOC_INVALID);
    assert_int_equal(assoc_visit(store, OBJECT, NULL, &seen), ASSOC_INVALID);
    assert_int_equal(seen.total, 0);
}

SIZED_TEST(X6_visit_stopped_reports_one_object_or_all_and_calls_nothing)
{
    populate(0, 500);
    depopulate(0, 100);
    fill(ASSOC_COPY, 1);
    size_t associations = stats_of(store).associations, allocations = calls_of(ALLOCATE);
    visit_stopped(OBJECT, 0);
    assert_saw_what_was_filled(ASSOC_COPY);
    visit_stopped(NULL, 0);
    assert_each_key_seen_once();
    assert_int_equal(seen.total, associations);
    visit_stopped(object_at(1), 0);
    assert_int_equal(seen.total, 0);
    assert_log("");
    assert_int_equal(calls_of(ALLOCATE), allocations);
}

SIZED_TEST(X6_the_visitor_stops_a_stopped_visit)
{
    populate(0, 20);
    fill(ASSOC_RETAIN, 0);
    for (size_t limit = 1; limit <= key_count; limit++) {
        visit_stopped(OBJECT, limit);
        assert_int_equal(seen.total, limit);
        visit_stopped(NULL, limit);
        assert_int_equal(seen.total, limit);
    }
}

static size_t attached;

static void scan(void)
{
    visit_stopped(NULL, 0);
    require(seen.total == attached);
}

static void be_scanned_at_each_allocation(void)
{
    on_another_thread(scan);
    during(ALLOCATE, 0, be_scanned_at_each_allocation);
}

TEST(X6_visit_stopped_is_exact_in_the_middle_of_a_resize)
{
    during(ALLOCATE, 0, be_scanned_at_each_allocation);
    for (attached = 0; attached < 300; attached++)
        assert_ok(assoc_set(store, object_at(attached % 7), key_at(attached), A, ASSOC_ASSIGN));
    during(ALLOCATE, 0, NULL);
}

TEST(X6_a_value_held_only_by_an_unfinished_call_is_not_reported)
{
    put(A, ASSOC_RETAIN);
    assert_ok(assoc_set(store, OBJECT, key_at(1), B, ASSOC_RETAIN));
    attached = 0;
    during(RELEASE, 0, scan);
    assoc_dispose(store, OBJECT);
    assert_false(hook_is_pending(RELEASE));
}

static void assert_counts(size_t objects, size_t associations)
{
    assoc_stats stats = stats_of(store);
    assert_int_equal(stats.objects, objects);
    assert_int_equal(stats.associations, associations);
    assert_int_equal(stats.bytes, allocated_bytes());
    assert_true(stats.retired_bytes < stats.bytes);
}

SIZED_TEST(X7_statistics_are_exact)
{
    reopen(manual_config());
    assert_counts(0, 0);
    populate(0, 1000);
    fill(ASSOC_RETAIN, 0);
    assert_counts(1001, 3000 + key_count);
    depopulate(0, 1000);
    for (size_t i = 0; i < key_count; i++) {
        assert_counts(1, key_count - i);
        assert_ok(assoc_set(store, OBJECT, key_at(i), NULL, ASSOC_ASSIGN));
    }
    assert_counts(0, 0);
    assoc_collect(store);
    assert_counts(0, 0);
}

TEST(X7_statistics_respect_the_size_that_the_caller_set)
{
    struct {
        assoc_stats known;
        size_t unknown, beyond;
    } future;
    memset(&future, 0xFF, sizeof future);
    future.known.size = sizeof future.known - 1;
    assert_int_equal(assoc_get_stats(store, &future.known), ASSOC_INVALID);
    future.known.size = sizeof future - sizeof future.beyond;
    assert_int_equal(assoc_get_stats(NULL, &future.known), ASSOC_INVALID);
    assert_int_equal(assoc_get_stats(store, NULL), ASSOC_INVALID);
    assert_int_equal(future.known.objects, SIZE_MAX);

    assert_ok(assoc_get_stats(store, &future.known));
    assert_int_equal(future.known.size, sizeof future - sizeof future.beyond);
    assert_int_equal(future.known.objects, 0);
    assert_int_equal(future.unknown, 0);
    assert_int_equal(future.beyond, SIZE_MAX);
}
