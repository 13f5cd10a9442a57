/* Sets that fail. All three setters follow the same rules (X1), so each test tries them all. */
#include "test.h"

static void assert_refused(assoc_status status, const char *log, void *object, assoc_policy policy)
{
    void *before = peek(KEY), *winner = C;
    size_t associations = stats_of(store).associations;
    log_object_callbacks();
    assert_int_equal(assoc_set(store, object, KEY, B, policy), status);
    assert_log(log);
    assert_int_equal(assoc_compare_and_set(store, object, KEY, before, B, policy), status);
    assert_log(log);
    assert_int_equal(assoc_get_or_set(store, object, key_at(MAX_KEYS), B, policy, &winner), status);
    /* By the time it needs memory, it may have retained the caller's reference as well. */
    if (status != ASSOC_NO_MEMORY)
        assert_log(log);
    assert_null(winner);
    assert_int_equal(references(B), 1);
    assert_ptr_equal(peek(KEY), before);
    assert_int_equal(stats_of(store).associations, associations);
}

TEST(W5_a_null_object_with_a_null_value_does_nothing)
{
    log_object_callbacks();
    assert_ok(assoc_set(store, NULL, KEY, NULL, ASSOC_RETAIN));
    assert_ok(assoc_set(store, NULL, KEY, NULL, UINTPTR_MAX));
    assert_ok(assoc_compare_and_set(store, NULL, KEY, NULL, NULL, ASSOC_RETAIN));
    assert_log("");
}

TEST(W5_a_value_with_a_null_object_is_invalid)
{
    assert_refused(ASSOC_INVALID, "", NULL, ASSOC_RETAIN);
}

static bool is_known(assoc_policy policy)
{
    for (size_t i = 0; i < POLICIES; i++)
        if ((policy & ~(assoc_policy)ASSOC_SYSTEM) == policies[i])
            return true;
    return (policy & ~(assoc_policy)ASSOC_SYSTEM) == ASSOC_WEAK;
}

TEST(W5_an_unknown_policy_is_invalid_before_it_is_forbidden)
{
    reopen(weak_config());
    put(A, ASSOC_RETAIN);
    forbid(OBJECT);
    for (size_t i = 0; i < POLICIES; i++)
        for (assoc_policy bit = 1; bit; bit <<= 1)
            if (!is_known(policies[i] ^ bit))
                assert_refused(ASSOC_INVALID, "", OBJECT, policies[i] ^ bit);
}

TEST(W5_a_policy_without_its_callback_is_invalid)
{
    assoc_config config = host_config();
    config.copy = NULL;
    reopen(config);
    put(A, ASSOC_RETAIN);
    assert_refused(ASSOC_INVALID, "", OBJECT, ASSOC_COPY);
    assert_refused(ASSOC_INVALID, "", OBJECT, ASSOC_WEAK);
    assert_refused(ASSOC_INVALID, "", OBJECT, ASSOC_COPY_NONATOMIC | ASSOC_SYSTEM);

    config = host_config();
    config.retain = NULL;
    config.release = NULL;
    reopen(config);
    for (size_t i = 0; i < OWNING_POLICIES; i++)
        assert_refused(ASSOC_INVALID, "", OBJECT, policies[i]);
}

SIZED_TEST(W5_a_forbidden_object_is_refused_before_the_copy_and_when_clearing)
{
    add_neighbours();
    put(A, ASSOC_RETAIN);
    forbid(OBJECT);
    fail_copies(true);
    for (size_t i = 0; i < POLICIES; i++)
        assert_refused(ASSOC_FORBIDDEN, "forbids", OBJECT, policies[i]);
    assert_int_equal(assoc_set(store, OBJECT, KEY, NULL, ASSOC_ASSIGN), ASSOC_FORBIDDEN);
    assert_int_equal(assoc_compare_and_set(store, OBJECT, KEY, A, NULL, 0), ASSOC_FORBIDDEN);
    assert_ptr_equal(peek(KEY), A);
}

SIZED_TEST(W5_a_failed_copy_comes_before_a_failed_allocation)
{
    add_neighbours();
    fail_copies(true);
    fail_allocations(0, SIZE_MAX);
    assert_refused(ASSOC_COPY_FAILED, "forbids copy(B)", OBJECT, ASSOC_COPY);
    fail_allocations(0, 0);
    put(A, ASSOC_RETAIN);
    assert_refused(ASSOC_COPY_FAILED, "forbids copy(B)", OBJECT, ASSOC_COPY_NONATOMIC);
}

TEST(W5_a_set_without_memory_gives_its_reference_back)
{
    fail_allocations(0, SIZE_MAX);
    assert_refused(ASSOC_NO_MEMORY, "forbids retain(B) release(B)", OBJECT, ASSOC_RETAIN);
    assert_refused(ASSOC_NO_MEMORY, "forbids copy(B) release(B')", OBJECT, ASSOC_COPY);
    assert_refused(ASSOC_NO_MEMORY, "forbids", OBJECT, ASSOC_ASSIGN);
}

/* One object goes through every form, and in the tiny library the tables split and join again. */
TEST(W5_each_allocation_of_each_set_and_clear_may_fail)
{
    enum { ENTRIES = 600 };
    reopen(manual_config());
    for (size_t step = 0; step < (size_t)2 * ENTRIES; step++) {
        size_t i = step % ENTRIES, allowed = step < ENTRIES ? 0 : step % 4;
        void *object = object_at(i < MAX_KEYS ? 0 : i), *value = step < ENTRIES ? A : NULL;
        for (;; allowed++) {
            fail_allocations(allowed, SIZE_MAX);
            if (assoc_set(store, object, key_at(i), value, ASSOC_RETAIN_NONATOMIC) == ASSOC_OK)
                break;
            assert_non_null(value);
            assert_null(assoc_get(store, object, key_at(i)));
            check_invariants();
        }
        assert_int_equal(references(A) - 1, value ? i + 1 : ENTRIES - i - 1);
    }
    fail_allocations(0, 0);
    assoc_collect(store);
    assert_in_range(allocated_bytes(), 0, ASSOC_BYTES_FIXED);
}

TEST(W5_a_create_without_memory_leaks_nothing)
{
    assoc_config config = host_config();
    close_store();
    for (size_t allowed = 0;; allowed++) {
        fail_allocations(allowed, 1);
        assoc_status status = assoc_store_create(&config, &store);
        if (status == ASSOC_OK)
            break;
        assert_int_equal(status, ASSOC_NO_MEMORY);
        assert_null(store);
        assert_int_equal(allocated_bytes(), 0);
    }
    assert_true(refused_allocations() > 0);
}
