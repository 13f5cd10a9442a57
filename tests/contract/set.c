#include "test.h"

#include <stdio.h>

static void see_a(void)
{
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), A);
}

static void see_b(void)
{
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), B);
}

static void see_nothing(void)
{
    assert_null(assoc_get(store, OBJECT, KEY));
}

TEST(W1_a_first_set_checks_retains_swaps_then_notifies)
{
    log_object_callbacks();
    during(RETAIN, 0, see_nothing);
    during(FIRST, 0, see_a);
    assert_ok(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN_NONATOMIC));
    assert_log("forbids retain(A) first");
}

SIZED_TEST(W1_a_replacement_checks_retains_swaps_then_releases)
{
    add_neighbours();
    put(A, ASSOC_RETAIN_NONATOMIC);
    log_object_callbacks();
    during(RETAIN, 0, see_a);
    during(RELEASE, 0, see_b);
    assert_ok(assoc_set(store, OBJECT, KEY, B, ASSOC_RETAIN_NONATOMIC));
    assert_log("forbids retain(B) release(A)");
}

SIZED_TEST(W1_what_retain_or_copy_returned_is_stored)
{
    add_neighbours();
    move_on_retain(A, B);
    put(A, ASSOC_RETAIN);
    assert_ptr_equal(peek(KEY), B);
    put(C, ASSOC_COPY);
    assert_ptr_equal(peek(KEY), copy_of(C));
    assert_int_equal(references(B), 1);
    assert_int_equal(references(C), 1);
}

static void assert_replaces(assoc_policy old, assoc_policy new)
{
    const char *acquired = copies(new) ? "copy(B)" : owns(new) ? "retain(B)" : "";
    const char *released = copies(old) ? "release(A')" : owns(old) ? "release(A)" : "";
    char expected[32];
    snprintf(expected, sizeof expected, "%s%s%s", acquired, *acquired && *released ? " " : "",
             released);

    put(A, old);
    assert_ok(assoc_set(store, OBJECT, KEY, B, new));
    assert_log(expected);
    assert_ptr_equal(peek(KEY), copies(new) ? copy_of(B) : B);
    assert_neighbours_intact();
}

SIZED_TEST(W2_the_old_value_is_released_under_its_own_policy_in_all_25_pairs)
{
    add_neighbours();
    for (size_t old = 0; old < POLICIES; old++) {
        for (size_t new = 0; new < POLICIES; new ++) {
            assert_replaces(policies[old], policies[new]);
            assert_replaces(policies[old] | ASSOC_SYSTEM, policies[new]);
            assert_replaces(policies[old], policies[new] | ASSOC_SYSTEM);
        }
    }
}

SIZED_TEST(W2_other_threads_see_the_new_value_before_the_old_is_released)
{
    add_neighbours();
    put(A, ASSOC_RETAIN);
    during_elsewhere(RELEASE, 0, see_b);
    assert_ok(assoc_set(store, OBJECT, KEY, B, ASSOC_ASSIGN));
    assert_log("release(A)");
}

SIZED_TEST(W3_null_clears_whatever_the_policy)
{
    const assoc_policy any[] = {ASSOC_ASSIGN, ASSOC_COPY, ASSOC_RETAIN | ASSOC_SYSTEM, 2,
                                UINTPTR_MAX};
    add_neighbours();
    for (size_t i = 0; i < COUNT(any); i++) {
        put(A, ASSOC_RETAIN | (i % 2 ? ASSOC_SYSTEM : 0));
        during(RELEASE, 0, see_nothing);
        assert_ok(assoc_set(store, OBJECT, KEY, NULL, any[i]));
        assert_ok(assoc_set(store, OBJECT, KEY, NULL, any[i]));
        assert_log("release(A)");
        assert_neighbours_intact();
    }
}

SIZED_TEST(W3_clearing_one_key_leaves_the_others)
{
    for (size_t first = 0; first < key_count; first++) {
        fill(ASSOC_RETAIN, 0);
        for (size_t i = 0; i < key_count; i++) {
            size_t cleared = (first + i) % key_count;
            assert_ptr_equal(peek(key_at(cleared)), filled[cleared]);
            assert_ok(assoc_set(store, OBJECT, key_at(cleared), NULL, ASSOC_ASSIGN));
            assert_null(peek(key_at(cleared)));
            assert_int_equal(filled_alive(), key_count - i - 1);
        }
    }
}

SIZED_TEST(W3_setting_the_same_value_retains_then_releases)
{
    add_neighbours();
    disown(put(A, ASSOC_RETAIN));
    assert_ok(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN));
    assert_log("retain(A) release(A)");
}

SIZED_TEST(W4_first_association_does_not_repeat_while_the_object_keeps_one)
{
    put(A, ASSOC_ASSIGN);
    add_neighbours();
    put(B, ASSOC_RETAIN);
    /* The one association that is kept moves from key to key. */
    for (size_t i = 0; i < 200; i++) {
        assert_ok(assoc_set(store, OBJECT, key_at(key_count + i), A, ASSOC_ASSIGN));
        assert_ok(assoc_set(store, OBJECT, key_at(i), NULL, ASSOC_ASSIGN));
    }
    put(A, ASSOC_SYSTEM);
    assert_ok(assoc_remove_all(store, OBJECT));
    assoc_collect(store);
    add_neighbours();
    assert_int_equal(calls_of(FIRST), 1);
}

SIZED_TEST(W4_first_association_runs_again_after_dispose)
{
    for (size_t life = 1; life <= 3; life++) {
        fill(ASSOC_RETAIN, 0);
        assert_int_equal(calls_of(FIRST), life);
        if (life == 2)
            set_keys(OBJECT, 0, key_count, NULL, ASSOC_ASSIGN);
        assoc_dispose(store, OBJECT);
    }
}

TEST(W4_a_clear_is_no_association)
{
    put(NULL, ASSOC_RETAIN);
    assert_int_equal(calls_of(FIRST), 0);
    put(A, ASSOC_RETAIN);
    assert_int_equal(calls_of(FIRST), 1);
}

enum { RACED_OBJECTS = 1000 };
static _Atomic size_t notices;

static void race_to_be_first(size_t thread)
{
    for (size_t i = 0; i < RACED_OBJECTS; i++)
        require(assoc_set(store, object_at(i), key_at(thread), A, ASSOC_ASSIGN) == ASSOC_OK);
    notices += calls_of(FIRST);
}

TEST(W4_one_of_several_racing_sets_is_first)
{
    on_threads(4, race_to_be_first);
    assert_int_equal(notices, RACED_OBJECTS);
}
