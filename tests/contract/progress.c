/* One call is held inside a callback while others, nested or on another thread, must finish. */
#include "test.h"

#include <stdatomic.h>

/* Makes every callback, and rebuilds tables at both levels. */
static void live_a_life(void)
{
    set_keys(OBJECT, 0, key_count, B, ASSOC_COPY);
    assoc_get(store, OBJECT, KEY);
    require(assoc_set(store, OBJECT, KEY, B, ASSOC_WEAK) == ASSOC_OK);
    assoc_get(store, OBJECT, KEY);
    drain_pool();
    require(assoc_set(store, OBJECT, KEY, C, ASSOC_RETAIN | ASSOC_SYSTEM) == ASSOC_OK);
    require(assoc_remove_all(store, OBJECT) == ASSOC_OK);
    require(assoc_set(store, OBJECT, KEY, NULL, ASSOC_ASSIGN) == ASSOC_OK);
    assoc_dispose(store, OBJECT);
}

static void intrude(void)
{
    live_a_life();
    exercise(0, 10);
}

/* Holds live_a_life() in each of its calls of each callback in turn, up to `last`. */
static void hold_at_each_call(enum callback last, __typeof__(during) hold, action *meanwhile)
{
    for (enum callback callback = RETAIN; callback <= last; callback++) {
        for (size_t position = 0;; position += 1 + position / 8) {
            reopen(weak_config());
            hold(callback, position, meanwhile);
            live_a_life();
            if (hook_is_pending(callback)) {
                assert_true(position > 0);
                break;
            }
            assert_int_equal(stats_of(store).associations, 0);
        }
    }
}

SIZED_TEST(C2_a_thread_stopped_in_any_callback_holds_up_nobody_on_the_same_key)
{
    hold_at_each_call(ALLOCATE, during_elsewhere, intrude);
}

SIZED_TEST(C5_any_callback_may_call_the_store)
{
    hold_at_each_call(FORBIDS, during, intrude);
}

static void collect(void)
{
    populate(0, 5);
    depopulate(0, 5);
    assoc_collect(store);
    require(stats_of(store).retired_bytes == 0);
}

SIZED_TEST(C5_a_blocked_callback_does_not_hold_up_reclamation)
{
    hold_at_each_call(FORBIDS, during_elsewhere, collect);
}

static void use_another_store(void)
{
    assoc_store *other = new_store(host_config());
    assert_ok(assoc_set(other, OBJECT, KEY, B, ASSOC_RETAIN));
    drop(assoc_get_retained(other, OBJECT, KEY));
    assoc_store_destroy(other);
}

TEST(C5_any_callback_may_create_use_and_destroy_another_store)
{
    hold_at_each_call(FORBIDS, during, use_another_store);
}

enum { CHAIN = 1000 };
static size_t disposed;

static void dispose_next(void)
{
    during(RELEASE, 0, dispose_next);
    assoc_dispose(store, object_at(disposed++));
}

TEST(C5_releases_nest_down_a_chain_of_owners)
{
    for (size_t i = 0; i < CHAIN; i++)
        assert_ok(assoc_set(store, object_at(i), KEY, A, ASSOC_RETAIN));
    dispose_next();
    assert_int_equal(disposed, CHAIN + 1);
    assert_int_equal(references(A), 1);
}

static void remove_without_memory(void)
{
    fail_allocations(0, SIZE_MAX);
    require(assoc_get(store, OBJECT, KEY) == filled[0]);
    require(assoc_take(store, OBJECT, KEY, NULL) == filled[0]);
    drop(filled[0]);
    require(assoc_set(store, OBJECT, key_at(1), NULL, ASSOC_ASSIGN) == ASSOC_OK);
    require(!assoc_get(store, OBJECT, KEY) && !assoc_get(store, OBJECT, key_at(1)));
    assoc_dispose(store, OBJECT);
    require(filled_alive() == 0);
}

SIZED_TEST(C6_get_take_clear_and_dispose_need_no_memory)
{
    populate(0, 300);
    fill(ASSOC_RETAIN_NONATOMIC, 1);
    remove_without_memory();
    require_populated(0, 300);
    depopulate(0, 300);
    assoc_collect(store);
    assert_int_equal(stats_of(store).associations, 0);
}

SIZED_TEST(C6_they_do_not_wait_for_a_rebuild_that_has_no_memory_yet)
{
    fill(ASSOC_RETAIN_NONATOMIC, 1);
    during_elsewhere(ALLOCATE, 0, remove_without_memory);
    for (size_t i = MAX_KEYS; hook_is_pending(ALLOCATE); i++)
        assert_ok(assoc_set(store, OBJECT, key_at(i), A, ASSOC_RETAIN));
    assert_int_equal(stats_of(store).associations, 1);
    assert_int_equal(references(A), 2);
}

static atomic_bool finished;

/* The writer fills the keys in order and removes them at once, over and over, each time with the
 * next number. A key cannot then be behind a later key that was read before it. */
static void watch_generations(size_t thread)
{
    enum { GENERATIONS = 300 };
    if (thread == 0) {
        for (uintptr_t generation = 1; generation <= GENERATIONS; generation++) {
            set_keys(OBJECT, 0, key_count, (void *)generation, 0);
            require(assoc_remove_all(store, OBJECT) == ASSOC_OK);
        }
        finished = true;
    }
    while (!finished) {
        void *last = assoc_get(store, OBJECT, key_at(key_count - 1));
        uintptr_t first = (uintptr_t)assoc_get(store, OBJECT, KEY);
        require(first ? first >= (uintptr_t)last
                      : !last || assoc_get(store, OBJECT, key_at(key_count - 1)) != last);
    }
}

SIZED_TEST(C1_a_racing_reader_never_sees_half_a_remove_all)
{
    finished = false;
    on_threads(2, watch_generations);
}

static void work_or_maintain(size_t thread)
{
    for (size_t round = 0; round < 3; round++) {
        if (thread == 0) {
            assoc_collect(store);
            stats_of(store);
        } else {
            exercise(thread, 1000);
        }
    }
}

TEST(C1_calls_race_each_other_and_collect)
{
    on_threads(4, work_or_maintain);
    assert_int_equal(stats_of(store).associations, 1);
}
