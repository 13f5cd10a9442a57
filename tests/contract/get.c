#include "test.h"

#include <sched.h>

SIZED_TEST(R1_get_autoreleases_under_an_atomic_policy_and_else_borrows)
{
    add_neighbours();
    for (size_t i = 0; i < 2 * (size_t)POLICIES; i++) {
        assoc_policy policy = policies[i / 2] | (i % 2 ? ASSOC_SYSTEM : 0);
        void *stored = put(A, policy);
        assert_ptr_equal(assoc_get(store, OBJECT, KEY), stored);
        assert_log(!is_atomic(policy) ? ""
                   : copies(policy)   ? "retain(A') autorelease(A')"
                                      : "retain(A) autorelease(A)");
    }
}

SIZED_TEST(R1_get_borrows_in_a_store_without_autorelease)
{
    assoc_config config = host_config();
    config.autorelease = NULL;
    reopen(config);
    add_neighbours();
    for (size_t i = 0; i < POLICIES; i++) {
        void *stored = put(A, policies[i]);
        assert_ptr_equal(assoc_get(store, OBJECT, KEY), stored);
        assert_log("");
    }
}

SIZED_TEST(R1_a_missing_key_or_null_object_gives_null)
{
    fill(ASSOC_RETAIN, 0);
    const void *missing[][2] = {{OBJECT, key_at(key_count)},
                                {OBJECT, NULL},
                                {object_at(1), KEY},
                                {NULL, KEY},
                                {NULL, NULL}};
    for (size_t i = 0; i < COUNT(missing); i++) {
        assert_null(assoc_get(store, missing[i][0], missing[i][1]));
        assert_null(assoc_get_retained(store, missing[i][0], missing[i][1]));
    }
    assert_log("");
}

SIZED_TEST(R2_get_retained_retains_under_every_policy)
{
    add_neighbours();
    for (size_t i = 0; i < POLICIES; i++) {
        void *stored = put(A, policies[i]);
        assert_ptr_equal(assoc_get_retained(store, OBJECT, KEY), stored);
        assert_log(copies(policies[i]) ? "retain(A')" : "retain(A)");
        drop(stored);
    }
}

SIZED_TEST(R2_get_retained_borrows_in_a_store_without_retain)
{
    reopen(plain_config());
    add_neighbours();
    put(A, ASSOC_ASSIGN);
    assert_ptr_equal(assoc_get_retained(store, OBJECT, KEY), A);
    assert_null(assoc_get_retained(store, OBJECT, NULL));
}

enum { MESSAGES = 2000 };
static size_t messages[MESSAGES];

/* The messages are plain memory, so TSan reports any that the store fails to publish. */
static void pass_messages(size_t thread)
{
    for (size_t i = 0; i < MESSAGES; i++) {
        void *object = object_at(i / key_count);
        const void *key = key_at(i % key_count);
        if (thread == 0) {
            messages[i] = key_count + i;
            require(assoc_set(store, object, key, &messages[i], ASSOC_ASSIGN) == ASSOC_OK);
        } else {
            const size_t *message;
            while (!(message = assoc_get(store, object, key)))
                sched_yield();
            require(*message == key_count + i);
        }
    }
}

SIZED_TEST(R4_a_get_sees_what_the_setter_wrote_before)
{
    on_threads(2, pass_messages);
}

static void get_once(void)
{
    drop(assoc_get_retained(store, OBJECT, KEY));
}

SIZED_TEST(R5_callbacks_are_exact_once_the_readers_have_gone)
{
    add_neighbours();
    put(A, ASSOC_RETAIN);
    on_another_thread(get_once);
    get_once();
    assert_ok(assoc_set(store, OBJECT, KEY, B, ASSOC_RETAIN));
    get_once();
    assoc_collect(store);
    assoc_dispose(store, OBJECT);
    assert_log("retain(A) retain(B) release(A) retain(B) release(B)");
}

SIZED_TEST(R5_moving_an_entry_calls_nothing)
{
    put(A, ASSOC_RETAIN);
    add_neighbours();
    for (size_t i = 1; i < 3000; i++)
        assert_ok(assoc_set(store, object_at(i), KEY, B, ASSOC_ASSIGN));
    assoc_collect(store);
    assert_log("");
    assert_ptr_equal(peek(KEY), A);
}
