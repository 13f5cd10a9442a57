/* Weak values and typed keys. */
#include "test.h"

static void put_weakly(void *target)
{
    reopen(weak_config());
    add_neighbours();
    put(target, ASSOC_WEAK);
}

static void put_a_dead_entry(void)
{
    put_weakly(A);
    disown(A);
}

static void assert_entries(size_t with_neighbours)
{
    assert_int_equal(stats_of(store).associations, with_neighbours + key_count - 1);
}

static _Thread_local void *shown;

static bool note_value(void *answer, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    (void)object, (void)policy;
    shown = key == KEY ? value : shown;
    return answer;
}

static void *note_and_keep(void *unused, void *object, const void *key, void *value,
                           assoc_policy policy)
{
    note_value(unused, object, key, value, policy);
    return value;
}

/* What the call shows under KEY. */
#define SHOWN_BY(call, ...) (shown = NULL, call(store, OBJECT, __VA_ARGS__), shown)
#define VISITED SHOWN_BY(assoc_visit, note_value, &shown)

static void take(void)
{
    void *value = assoc_take(store, OBJECT, KEY, NULL);
    if (value)
        drop(value);
}

static void sweep(void)
{
    assoc_remove_if(store, NULL, note_value, &shown);
}

static action *const removals[] = {take, clear_key, remove_all_keys, dispose_object, sweep};

SIZED_TEST(Y1_a_weak_set_makes_a_slot_where_it_would_retain)
{
    reopen(weak_config());
    log_object_callbacks();
    assert_ok(assoc_set(store, OBJECT, KEY, A, ASSOC_WEAK));
    assert_log("forbids init(A) first");
    assert_int_equal(references(A), 1);
    add_neighbours(); /* which moves the entry, and must not move the slot */
    take_log();
    assert_ok(assoc_set(store, OBJECT, KEY, B, ASSOC_WEAK | ASSOC_SYSTEM));
    assert_log("forbids init(B) destroy");
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_ptr_equal(peek(KEY), B);
    assert_ok(assoc_set(store, OBJECT, KEY, C, ASSOC_RETAIN));
    assert_log("forbids retain(C) destroy");
}

SIZED_TEST(Y1_a_weak_set_that_fails_leaves_no_slot)
{
    put_weakly(A);
    fail_copies(true);
    assert_int_equal(assoc_set(store, OBJECT, KEY, B, ASSOC_WEAK), ASSOC_COPY_FAILED);
    assert_int_equal(assoc_compare_and_set(store, OBJECT, KEY, A, B, ASSOC_WEAK),
                     ASSOC_COPY_FAILED);
    assert_log("init(B) init(B)");
    fail_copies(false);
    assert_int_equal(assoc_compare_and_set(store, OBJECT, KEY, C, B, ASSOC_WEAK), ASSOC_CONFLICT);
    assert_log("init(B) load release(A) destroy");
    fail_allocations(0, 1);
    assert_int_equal(assoc_set(store, OBJECT, KEY, B, ASSOC_WEAK), ASSOC_NO_MEMORY);
    assert_log("");
    assert_ptr_equal(peek(KEY), A);
}

SIZED_TEST(Y1_a_slot_is_destroyed_by_its_remover_or_else_after_its_last_load)
{
    for (size_t i = 0; i < COUNT(removals); i++) {
        put_weakly(A);
        removals[i]();
        assert_int_equal(calls_of(WEAK_DESTROY), 1);

        /* Once by the slow way, which is a visit's, and once by the fast. */
        for (int visits = 1; visits >= 0; visits--) {
            put_weakly(A);
            during_elsewhere(WEAK_LOAD, 0, removals[i]);
            assert_ptr_equal(visits ? VISITED : peek(KEY), A);
            assert_int_equal(calls_of(WEAK_DESTROY), 1);
            assert_int_equal(references(A), 1);
        }
    }
}

SIZED_TEST(Y2_a_get_gives_what_the_load_does)
{
    put_weakly(A);
    assert_ptr_equal(assoc_get_retained(store, OBJECT, KEY), A);
    assert_log("load");
    drop(A);
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), A);
    assert_log("load autorelease(A)");
    drain_pool();
    disown(A);
    assert_null(assoc_get_retained(store, OBJECT, KEY));
    assert_null(assoc_get(store, OBJECT, KEY));
    assert_int_equal(calls_of(AUTORELEASE) + calls_of(RETAIN), 1);
}

SIZED_TEST(Y2_without_autorelease_a_get_lends_the_target)
{
    assoc_config config = weak_config();
    config.autorelease = NULL;
    reopen(config);
    add_neighbours();
    put(A, ASSOC_WEAK);
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), A);
    assert_log("load release(A)");
    put(B, ASSOC_RETAIN);
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), B);
    assert_log("");
}

static void replace_and_kill(void)
{
    put(B, ASSOC_WEAK);
    disown(A);
}

SIZED_TEST(Y2_a_key_that_always_had_a_live_target_never_reads_as_empty)
{
    for (int visits = 0; visits < 2; visits++) {
        put_weakly(A);
        during(WEAK_LOAD, 0, replace_and_kill);
        assert_ptr_equal(visits ? VISITED : peek(KEY), B);
    }
}

SIZED_TEST(Y3_a_live_entry_stands_for_its_target)
{
    void *winner;
    assoc_policy policy;
    put_weakly(A);
    assert_ptr_equal(VISITED, A);
    assert_int_equal(assoc_get_or_set(store, OBJECT, KEY, B, 0, &winner), ASSOC_CONFLICT);
    assert_ptr_equal(winner, A);
    drop(A);
    assert_int_equal(assoc_get_or_set(store, OBJECT, KEY, B, 0, NULL), ASSOC_CONFLICT);
    assert_ok(assoc_compare_and_set(store, OBJECT, KEY, A, B, ASSOC_WEAK | ASSOC_SYSTEM));
    assert_ptr_equal(assoc_take(store, OBJECT, KEY, &policy), B);
    assert_int_equal(policy, ASSOC_WEAK | ASSOC_SYSTEM);
    drop(B);
    assert_ok(assoc_get_or_set(store, OBJECT, KEY, C, ASSOC_WEAK, &winner));
    assert_ptr_equal(winner, C);
    drop(C);
}

SIZED_TEST(Y3_a_dead_entry_counts_as_empty)
{
    void *winner;
    assoc_policy policy;
    put_a_dead_entry();
    assert_null(VISITED);
    assert_int_equal(assoc_compare_and_set(store, OBJECT, KEY, A, B, 0), ASSOC_CONFLICT);
    assert_ok(assoc_compare_and_set(store, OBJECT, KEY, NULL, B, ASSOC_WEAK));
    disown(B);
    assert_ok(assoc_get_or_set(store, OBJECT, KEY, C, ASSOC_WEAK, &winner));
    assert_ptr_equal(winner, C);
    drop(C);
    disown(C);
    assert_null(assoc_take(store, OBJECT, KEY, &policy));
    assert_int_equal(policy, ASSOC_ASSIGN);
}

SIZED_TEST(Y4_a_dead_entry_stays_until_it_is_removed)
{
    for (size_t i = 0; i < COUNT(removals); i++) {
        put_a_dead_entry();
        assert_null(peek(KEY));
        assoc_collect(store);
        assert_entries(1);
        assert_ok(assoc_set(store, OBJECT, key_at(MAX_KEYS), B, ASSOC_ASSIGN));
        assert_int_equal(calls_of(FIRST), 1);
        assert_int_equal(calls_of(WEAK_DESTROY), 0);
        removals[i]();
        assert_int_equal(calls_of(WEAK_DESTROY), 1);
    }
}

SIZED_TEST(Y4_only_a_sweep_heeds_weak_entries_among_the_collectors_calls)
{
    put_weakly(A);
    assert_null(SHOWN_BY(assoc_visit_stopped, note_value, &shown));
    assert_null(SHOWN_BY(assoc_rewrite, note_and_keep, NULL));
    assert_log("");
    assert_ptr_equal(SHOWN_BY(assoc_remove_if, note_value, NULL), A);
    assert_entries(1);
    disown(A);
    assert_null(SHOWN_BY(assoc_remove_if, note_value, NULL));
    assert_entries(0);
}

/* The runtime checks in every callback that the others still get the context. */
SIZED_TEST(K1_a_values_callbacks_get_its_key)
{
    const void *key = key_at(77);
    reopen(flagged(ASSOC_KEY_AS_CONTEXT));
    add_neighbours();
    assert_ok(assoc_set(store, OBJECT, key, A, ASSOC_COPY));
    assoc_get(store, OBJECT, key);
    assert_ok(assoc_set(store, OBJECT, key, B, ASSOC_WEAK));
    assoc_get(store, OBJECT, key);
    assert_log("copy(A)@77 retain(A')@77 autorelease(A')@77 init(B)@77 release(A')@77 load@77 "
               "autorelease(B)@77");
    assert_ok(assoc_set(store, OBJECT, KEY, C, ASSOC_RETAIN | ASSOC_SYSTEM));
    assoc_dispose(store, OBJECT);
    assert_log("retain(C)@0 destroy@77 release(C)@0");
}

SIZED_TEST(K1_so_do_the_callbacks_that_a_race_adds)
{
    for (size_t i = 0; i < COUNT(removals); i++) {
        reopen(flagged(ASSOC_KEY_AS_CONTEXT));
        add_neighbours();
        put(A, ASSOC_RETAIN);
        during(RETAIN, 0, removals[i]);
        drop(assoc_get_retained(store, OBJECT, KEY));
        assert_log(removals[i] == take ? "retain(A)@0 retain(A)@0 release(A)@0"
                                       : "retain(A)@0 retain(A)@0 release(A)@0 release(A)@0");
    }
}
