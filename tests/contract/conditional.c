/* Get-or-set, compare-and-set and take. */
#include "test.h"

#include <stdatomic.h>

TEST(X1_the_conditional_setters_call_back_in_the_order_of_a_set)
{
    log_object_callbacks();
    assert_ok(assoc_get_or_set(store, OBJECT, KEY, A, ASSOC_COPY, NULL));
    assert_log("forbids copy(A) first");
    assert_ok(assoc_compare_and_set(store, OBJECT, KEY, copy_of(A), B, ASSOC_RETAIN));
    assert_log("forbids retain(B) release(A')");
    assoc_dispose(store, OBJECT);
    assert_log("release(B)");
    assert_ok(assoc_compare_and_set(store, OBJECT, KEY, NULL, C, ASSOC_RETAIN));
    assert_log("forbids retain(C) first");
}

static void set_c(void)
{
    assert_ok(assoc_set(store, OBJECT, KEY, C, ASSOC_RETAIN_NONATOMIC));
}

SIZED_TEST(X1_the_condition_is_judged_at_the_swap)
{
    void *winner;
    add_neighbours();
    during(COPY, 0, set_c);
    assert_int_equal(assoc_get_or_set(store, OBJECT, KEY, A, ASSOC_COPY, &winner), ASSOC_CONFLICT);
    assert_ptr_equal(winner, C);
    drop(winner);
    assert_int_equal(references(copy_of(A)), 0);

    put(A, ASSOC_RETAIN);
    during(RETAIN, 0, set_c);
    assert_int_equal(assoc_compare_and_set(store, OBJECT, KEY, A, B, ASSOC_RETAIN), ASSOC_CONFLICT);
    assert_ptr_equal(peek(KEY), C);
}

enum { RACERS = 4, ROUNDS = 1000 };

static void count_up(size_t thread)
{
    (void)thread;
    for (size_t done = 0; done < ROUNDS;) {
        void *seen = assoc_get(store, OBJECT, KEY), *next = (void *)((uintptr_t)seen + 1);
        done += assoc_compare_and_set(store, OBJECT, KEY, seen, next, ASSOC_ASSIGN) == ASSOC_OK;
    }
}

SIZED_TEST(X1_racing_increments_lose_none)
{
    add_neighbours();
    on_threads(RACERS, count_up);
    assert_int_equal((uintptr_t)peek(KEY), RACERS * ROUNDS);
}

static atomic_size_t successes;

static void initialise_lazily(size_t thread)
{
    (void)thread;
    for (size_t i = 0; i < ROUNDS; i++) {
        void *object = object_at(i / key_count), *mine = new_value(), *winner;
        const void *key = key_at(i % key_count);
        bool won =
            assoc_get_or_set(store, object, key, mine, ASSOC_RETAIN_NONATOMIC, &winner) == ASSOC_OK;
        require(won == (winner == mine) && winner == assoc_get(store, object, key));
        successes += won;
        drop(winner);
    }
}

static void take_everything(size_t thread)
{
    (void)thread;
    for (size_t i = 0; i < ROUNDS; i++) {
        void *value = assoc_take(store, object_at(i / key_count), key_at(i % key_count), NULL);
        if (value) {
            successes++;
            drop(value);
        }
    }
}

SIZED_TEST(X1_one_racer_wins_each_get_or_set_and_each_take)
{
    successes = 0;
    on_threads(RACERS, initialise_lazily);
    assert_int_equal(successes, ROUNDS);
    on_threads(RACERS, take_everything);
    assert_int_equal(successes, 2 * ROUNDS);
}

SIZED_TEST(X2_get_or_set_stores_only_into_an_empty_key)
{
    add_neighbours();
    for (size_t i = 0; i < POLICIES; i++) {
        void *winner, *second;
        assert_ok(assoc_get_or_set(store, OBJECT, KEY, A, policies[i], &winner));
        assert_ptr_equal(winner, copies(policies[i]) ? copy_of(A) : A);
        assert_int_equal(assoc_get_or_set(store, OBJECT, KEY, B, policies[i], &second),
                         ASSOC_CONFLICT);
        assert_ptr_equal(second, winner);
        assert_int_equal(assoc_get_or_set(store, OBJECT, KEY, B, policies[i], NULL),
                         ASSOC_CONFLICT);
        assert_ptr_equal(peek(KEY), winner);
        drop(winner);
        drop(second);
        put(NULL, ASSOC_ASSIGN);
        assert_int_equal(references(A), 1);
        assert_int_equal(references(B), 1);
    }
}

TEST(X2_get_or_set_of_null_is_invalid)
{
    void *objects[] = {OBJECT, NULL};
    put(A, ASSOC_RETAIN);
    for (size_t i = 0; i < COUNT(objects); i++) {
        void *winner = B;
        assert_int_equal(assoc_get_or_set(store, objects[i], KEY, NULL, 0, &winner), ASSOC_INVALID);
        assert_null(winner);
    }
    assert_ptr_equal(peek(KEY), A);
}

TEST(X2_the_winner_is_borrowed_in_a_store_without_retain)
{
    void *winner;
    reopen(plain_config());
    assert_ok(assoc_get_or_set(store, OBJECT, KEY, A, ASSOC_ASSIGN, &winner));
    assert_ptr_equal(winner, A);
    assert_int_equal(assoc_get_or_set(store, OBJECT, KEY, B, ASSOC_ASSIGN, &winner),
                     ASSOC_CONFLICT);
    assert_ptr_equal(winner, A);
}

static void assert_conflicts(const void *expected, void *value)
{
    void *before = peek(KEY);
    size_t notices = calls_of(FIRST);
    assert_int_equal(assoc_compare_and_set(store, OBJECT, KEY, expected, value, ASSOC_RETAIN),
                     ASSOC_CONFLICT);
    assert_ptr_equal(peek(KEY), before);
    assert_int_equal(calls_of(FIRST), notices);
}

SIZED_TEST(X3_compare_and_set_compares_the_stored_word)
{
    add_neighbours();
    assert_conflicts(A, B);
    assert_conflicts(A, NULL);
    assert_ok(assoc_compare_and_set(store, OBJECT, KEY, NULL, NULL, ASSOC_ASSIGN));
    assert_ok(assoc_compare_and_set(store, OBJECT, KEY, NULL, A, ASSOC_COPY));
    assert_conflicts(NULL, B);
    assert_conflicts(NULL, NULL);
    assert_conflicts(A, B);
    assert_conflicts(A, NULL);
    assert_ok(assoc_compare_and_set(store, OBJECT, KEY, copy_of(A), NULL, ASSOC_ASSIGN));
    assert_log("release(A')");
    assert_null(peek(KEY));
    assert_neighbours_intact();
}

SIZED_TEST(X4_take_hands_over_the_reference_and_cannot_be_refused)
{
    add_neighbours();
    for (size_t i = 0; i < 2 * (size_t)POLICIES; i++) {
        assoc_policy policy = policies[i / 2] | (i % 2 ? ASSOC_SYSTEM : 0), reported = UINTPTR_MAX;
        forbid(NULL);
        void *stored = put(A, policy);
        forbid(OBJECT);
        log_object_callbacks();
        assert_ptr_equal(assoc_take(store, OBJECT, KEY, &reported), stored);
        assert_log("");
        assert_int_equal(reported, policy);
        assert_null(peek(KEY));
        assert_neighbours_intact();
        if (owns(policy))
            drop(stored);
    }
}

SIZED_TEST(X4_taking_a_missing_key_gives_null_and_assign)
{
    const void *objects[] = {OBJECT, object_at(1), NULL};
    fill(ASSOC_RETAIN, 0);
    for (size_t i = 0; i < COUNT(objects); i++) {
        assoc_policy reported = ASSOC_COPY;
        assert_null(assoc_take(store, objects[i], key_at(key_count), &reported));
        assert_int_equal(reported, ASSOC_ASSIGN);
        assert_null(assoc_take(store, objects[i], key_at(key_count), NULL));
    }
    assert_int_equal(filled_alive(), key_count);
}
