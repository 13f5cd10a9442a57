#include "test.h"

static uint64_t system_keys;

static bool is_system(size_t index)
{
    return system_keys >> index & 1;
}

static size_t system_count(void)
{
    return __builtin_popcountll(system_keys & ((1ULL << key_count) - 1));
}

/* With up to four keys that is every choice of system entries; with more, 16 repeating patterns. */
static void for_each_choice_of_system_keys(action *check)
{
    for (uint64_t pattern = 0; pattern < 16; pattern++) {
        system_keys = pattern * 0x1111111111111111;
        fill(policies[pattern % OWNING_POLICIES], system_keys);
        check();
        during(RELEASE, 0, NULL);
        assoc_dispose(store, OBJECT);
    }
}

static void see_only_system_entries(void)
{
    for (size_t i = 0; i < key_count; i++)
        assert_ptr_equal(peek(key_at(i)), is_system(i) ? filled[i] : NULL);
    during(RELEASE, 0, see_only_system_entries);
}

static void check_remove_all(void)
{
    during(RELEASE, 0, see_only_system_entries);
    assert_ok(assoc_remove_all(store, OBJECT));
    see_only_system_entries();
    assert_int_equal(filled_alive(), system_count());
}

SIZED_TEST(D1_remove_all_detaches_all_but_system_entries_before_it_releases)
{
    for_each_choice_of_system_keys(check_remove_all);
}

static void check_remove_all_without_memory(void)
{
    fail_allocations(0, SIZE_MAX);
    assoc_status status = assoc_remove_all(store, OBJECT);
    fail_allocations(0, 0);
    if (status == ASSOC_OK) {
        assert_int_equal(filled_alive(), system_count());
        return;
    }
    assert_int_equal(status, ASSOC_NO_MEMORY);
    assert_true(system_count() > 0);
    for (size_t i = 0; i < key_count; i++)
        assert_ptr_equal(peek(key_at(i)), filled[i]);
}

SIZED_TEST(D1_remove_all_needs_memory_only_beside_a_system_entry)
{
    for_each_choice_of_system_keys(check_remove_all_without_memory);
}

SIZED_TEST(D1_an_entry_is_system_by_its_latest_set)
{
    add_neighbours();
    put(A, ASSOC_RETAIN);
    put(B, ASSOC_RETAIN | ASSOC_SYSTEM);
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_ptr_equal(peek(KEY), B);
    add_neighbours();
    put(C, ASSOC_RETAIN);
    fail_allocations(0, SIZE_MAX);
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_log("release(C)");
}

SIZED_TEST(D1_remove_all_of_nothing_but_system_entries_needs_no_memory)
{
    fill(ASSOC_RETAIN, UINT64_MAX);
    fail_allocations(0, SIZE_MAX);
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_int_equal(filled_alive(), key_count);
}

SIZED_TEST(D1_remove_all_makes_one_pass)
{
    fill(ASSOC_RETAIN, 0);
    during(RELEASE, 0, replace_with_b);
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_ptr_equal(peek(KEY), B);
    assert_int_equal(filled_alive(), 0);
}

static void see_nothing_and_system_values_last(void)
{
    assert_int_equal(stats_of(store).associations, 0);
    size_t system_alive = 0;
    for (size_t i = 0; i < key_count; i++)
        system_alive += is_system(i) && references(filled[i]);
    assert_true(system_alive == system_count() || system_alive == filled_alive());
    during(RELEASE, 0, see_nothing_and_system_values_last);
}

static void check_dispose(void)
{
    during(RELEASE, 0, see_nothing_and_system_values_last);
    assoc_dispose(store, OBJECT);
    assert_int_equal(filled_alive(), 0);
}

SIZED_TEST(D2_dispose_detaches_everything_then_releases_system_values_last)
{
    for_each_choice_of_system_keys(check_dispose);
}

static size_t attachments;

static void attach_to_the_dying(void)
{
    assoc_policy policy = ASSOC_COPY | (attachments % 2 ? ASSOC_SYSTEM : 0);
    assert_ok(assoc_set(store, OBJECT, key_at(attachments), B, policy));
    if (--attachments)
        during(RELEASE, 0, attach_to_the_dying);
}

SIZED_TEST(D2_a_set_during_dispose_does_not_reach_the_next_object_at_that_address)
{
    fill(ASSOC_RETAIN, 0);
    attachments = 100;
    during(RELEASE, 0, attach_to_the_dying);
    assoc_dispose(store, OBJECT);
    assert_int_equal(attachments, 0);
    assert_int_equal(references(copy_of(B)), 0);
    for (size_t i = 0; i <= 100; i++)
        assert_null(peek(key_at(i)));

    log_object_callbacks();
    assert_ok(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN));
    assert_log("forbids retain(A) first");
}

static void assign_c(void)
{
    assert_ok(assoc_set(store, OBJECT, KEY, C, ASSOC_ASSIGN));
}

SIZED_TEST(D2_dispose_removes_what_its_last_release_assigned)
{
    fill(ASSOC_RETAIN, 0);
    during(RELEASE, key_count - 1, assign_c);
    assoc_dispose(store, OBJECT);
    assert_false(hook_is_pending(RELEASE));
    assert_null(peek(KEY));
}

SIZED_TEST(D3_removals_ignore_a_null_object_and_never_ask_forbids)
{
    fill(ASSOC_RETAIN, 1);
    forbid(OBJECT);
    size_t asked = calls_of(FORBIDS);
    assert_ok(assoc_remove_all(store, NULL));
    assoc_dispose(store, NULL);
    assert_int_equal(filled_alive(), key_count);
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_int_equal(filled_alive(), 1);
    assoc_dispose(store, OBJECT);
    assert_int_equal(filled_alive(), 0);
    assert_int_equal(calls_of(FORBIDS), asked);
}
