/* Sweep, rewrite and move. */
#include "test.h"

/* The keys are bits. */
static struct {
    uint64_t dead, asked;
    action *meanwhile; /* runs when KEY is first shown */
} sweep;

static uint64_t every_key(void)
{
    return (UINT64_C(1) << key_count) - 1;
}

static bool is_dead(void *argument, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)value, (void)policy;
    assert_ptr_equal(argument, &sweep);
    if (object != OBJECT || key_index(key) >= MAX_KEYS)
        return false;
    uint64_t bit = UINT64_C(1) << key_index(key), before = sweep.asked;
    sweep.asked |= bit;
    if (key == KEY && sweep.meanwhile && !(before & bit))
        sweep.meanwhile();
    return sweep.dead & ~before & bit;
}

static void sweep_away(const void *object, uint64_t dead, action *meanwhile)
{
    sweep.dead = dead;
    sweep.asked = 0;
    sweep.meanwhile = meanwhile;
    assoc_remove_if(store, object, is_dead, &sweep);
}

/* Moves each value to the next byte, as it were, or drops it if its key is dead. */
static void *relocate(void *argument, void *object, const void *key, void *value,
                      assoc_policy policy)
{
    assert_false(object == OBJECT && sweep.asked >> key_index(key) & 1);
    if (is_dead(argument, object, key, value, policy))
        return NULL;
    return object == OBJECT ? (char *)value + 1 : value;
}

static void rewrite_away(const void *object, uint64_t dead)
{
    sweep.dead = dead;
    sweep.asked = 0;
    sweep.meanwhile = NULL;
    assoc_rewrite(store, object, relocate, &sweep);
}

SIZED_TEST(G1_a_sweep_releases_the_dead_whatever_forbids_and_the_allocator_say)
{
    for (int whole = 0; whole < 2; whole++) {
        reopen(host_config());
        fill(ASSOC_RETAIN, 0x3);
        forbid(OBJECT);
        fail_allocations(0, SIZE_MAX);
        size_t retains = calls_of(RETAIN);
        sweep_away(whole ? NULL : OBJECT, 0x5555555555, NULL);
        assert_int_equal(sweep.asked, every_key());
        assert_int_equal(calls_of(RETAIN), retains);
        for (size_t i = 0; i < key_count; i++) {
            assert_int_equal(references(filled[i]), i % 2);
            assert_ptr_equal(peek(key_at(i)), i % 2 ? filled[i] : NULL);
        }
        sweep_away(whole ? NULL : OBJECT, UINT64_MAX, NULL);
        assert_int_equal(filled_alive(), 0);
        forbid(NULL);
        fail_allocations(0, 0);
        assert_as_new(OBJECT);
    }
}

SIZED_TEST(G1_a_key_that_no_longer_holds_the_value_shown_is_spared)
{
    for (int weak = 0; weak < 2; weak++) {
        reopen(weak_config());
        add_neighbours();
        put(A, weak ? ASSOC_WEAK : ASSOC_RETAIN);
        sweep_away(NULL, 1, replace_with_b);
        assert_ptr_equal(peek(KEY), B);
    }
}

static assoc_policy second_policy;

static void set_a_again(void)
{
    put(A, second_policy);
}

SIZED_TEST(G1_a_value_that_is_set_again_under_any_policy_is_still_the_one_shown)
{
    static const assoc_policy kinds[] = {ASSOC_ASSIGN, ASSOC_RETAIN, ASSOC_WEAK};
    for (size_t i = 0; i < COUNT(kinds) * COUNT(kinds); i++) {
        reopen(weak_config());
        add_neighbours();
        put(A, kinds[i / COUNT(kinds)]);
        second_policy = kinds[i % COUNT(kinds)];
        sweep_away(NULL, 1, set_a_again);
        assert_null(peek(KEY));
        assert_int_equal(calls_of(WEAK_DESTROY), calls_of(WEAK_INIT));
        assert_int_equal(references(A), 1);
    }
}

static void rebuild_everything(void)
{
    set_keys(OBJECT, MAX_KEYS, 200, A, ASSOC_ASSIGN);
    populate(0, 1500);
    assoc_collect(store); /* which would hang inside a section */
}

SIZED_TEST(G1_a_sweep_misses_nothing_while_is_dead_replaces_the_tables_under_it)
{
    fill(ASSOC_RETAIN, 0);
    sweep_away(NULL, UINT64_MAX, rebuild_everything);
    assert_int_equal(filled_alive(), 0);
    assoc_collect(store);
    assert_true(nothing_is_retired());
}

SIZED_TEST(G2_a_rewrite_changes_or_drops_each_entry_once_and_calls_nothing)
{
    for (int whole = 0; whole < 2; whole++) {
        reopen(manual_config());
        populate(0, 100);
        put((void *)1, ASSOC_ASSIGN | ASSOC_SYSTEM);
        add_neighbours();
        size_t allocations = calls_of(ALLOCATE);
        log_object_callbacks();
        rewrite_away(whole ? NULL : OBJECT, 0xAAAAAAAAAA);
        assert_log("");
        assert_int_equal(sweep.asked, every_key());
        for (size_t i = 0; i < key_count; i++)
            assert_int_equal(peek(key_at(i)), i % 2 ? 0 : 2 * i + 2);
        rewrite_away(whole ? NULL : OBJECT, UINT64_MAX);
        assert_int_equal(calls_of(ALLOCATE), allocations);
        assert_int_equal(stats_of(store).bytes, allocated_bytes());
        assert_as_new(OBJECT);
        require_populated(0, 100);
    }
}

SIZED_TEST(G2_the_reference_to_a_dropped_value_is_the_rewriters)
{
    fill(ASSOC_COPY, 1);
    rewrite_away(NULL, UINT64_MAX);
    assert_log("");
    assert_int_equal(stats_of(store).associations, 0);
    for (size_t i = 0; i < key_count; i++)
        drop(filled[i]);
}

static void assert_filled(void *object)
{
    for (size_t i = 0; i < key_count; i++)
        assert_ptr_equal(assoc_get(store, object, key_at(i)), filled[i]);
    assert_int_equal(stats_of(store).associations, key_count);
}

SIZED_TEST(G3_a_move_gives_over_everything_or_nothing)
{
    fill(ASSOC_RETAIN_NONATOMIC, 0x5);
    forbid(OTHER);
    log_object_callbacks();
    for (size_t allowed = 0;; allowed++) {
        fail_allocations(allowed, SIZE_MAX);
        assoc_status status = assoc_move(store, OBJECT, OTHER);
        if (status == ASSOC_OK)
            break;
        assert_int_equal(status, ASSOC_NO_MEMORY);
        assert_filled(OBJECT);
    }
    fail_allocations(0, 0);
    assert_log("");
    assert_filled(OTHER);
    assert_as_new(OBJECT);
    assert_ok(assoc_remove_all(store, OTHER));
    assert_int_equal(filled_alive(), 1 + (key_count > 2));
}

SIZED_TEST(G3_a_move_is_refused_only_if_both_have_something)
{
    reopen(weak_config());
    fill(ASSOC_RETAIN_NONATOMIC, 0);
    assert_ok(assoc_move(store, OBJECT, OBJECT));
    assert_ok(assoc_move(store, OTHER, OBJECT));
    assert_ok(assoc_set(store, OTHER, key_at(MAX_KEYS), A, ASSOC_WEAK));
    disown(A);
    assert_int_equal(assoc_move(store, OBJECT, OTHER), ASSOC_CONFLICT);
    assert_int_equal(assoc_move(store, OTHER, OBJECT), ASSOC_CONFLICT);
    assoc_dispose(store, OTHER);
    assert_filled(OBJECT);
}

TEST(G3_an_emptied_record_goes_with_a_move_a_sweep_a_rewrite_or_its_store)
{
    for (int call = 0; call < 4; call++) {
        strand_in_a_record(OBJECT);
        if (call == 0)
            assert_ok(assoc_move(store, OBJECT, OTHER));
        else if (call == 1)
            sweep_away(NULL, 0, NULL);
        else if (call == 2)
            rewrite_away(NULL, 0);
        else
            reopen(host_config()); /* which checks that all memory has come back */
        assert_as_new(OBJECT);
    }
}

TEST(G1_a_sweep_shrinks_a_record_so_that_the_next_is_quick)
{
    put(A, ASSOC_ASSIGN);
    strand_in_a_record(OBJECT);
    size_t allocations = calls_of(ALLOCATE);
    sweep_away(NULL, 0, NULL);
    assert_int_equal(calls_of(ALLOCATE), allocations + 1);
    assert_ptr_equal(peek(KEY), A);
}

static bool strand_and_condemn(void *argument, void *object, const void *key, void *value,
                               assoc_policy policy)
{
    (void)argument, (void)value, (void)policy;
    if (key == KEY)
        strand_in_a_record(object);
    return true;
}

SIZED_TEST(G1_a_record_that_came_during_the_sweep_goes_with_its_last_key)
{
    for (int whole = 0; whole < 2; whole++) {
        fill(ASSOC_ASSIGN, 0);
        set_keys(OTHER, 0, whole, A, ASSOC_ASSIGN);
        assoc_remove_if(store, whole ? NULL : OBJECT, strand_and_condemn, NULL);
        assert_as_new(OBJECT);
        assert_as_new(OTHER);
    }
}

TEST(G3_a_null_argument_changes_nothing)
{
    put(A, ASSOC_RETAIN);
    assert_int_equal(assoc_move(NULL, OBJECT, OTHER), ASSOC_INVALID);
    assert_int_equal(assoc_move(store, NULL, OTHER), ASSOC_INVALID);
    assert_int_equal(assoc_move(store, OBJECT, NULL), ASSOC_INVALID);
    assert_int_equal(assoc_move(store, NULL, NULL), ASSOC_INVALID);
    assoc_remove_if(NULL, OBJECT, is_dead, NULL);
    assoc_remove_if(store, NULL, NULL, NULL);
    assoc_rewrite(NULL, OBJECT, relocate, NULL);
    assoc_rewrite(store, NULL, NULL, NULL);
    assert_ptr_equal(peek(KEY), A);
}
