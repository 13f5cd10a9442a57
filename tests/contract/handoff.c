/* A reader is held inside `retain`, before the count has risen, while the store's only reference
 * to that value is displaced. The host aborts if the value dies. */
#include "test.h"

#include <semaphore.h>

/* Ways to displace KEY's value. */

static void *held;

static void swap(void)
{
    require(assoc_compare_and_set(store, OBJECT, KEY, held, B, ASSOC_ASSIGN) == ASSOC_OK);
}

static void take(void)
{
    require(assoc_take(store, OBJECT, KEY, NULL) == held);
    drop(held);
}

static void remove_all_beside_a_system_entry(void)
{
    require(assoc_set(store, OBJECT, key_at(MAX_KEYS), C, ASSOC_SYSTEM) == ASSOC_OK);
    remove_all_keys();
}

static void set_again_then_clear(void)
{
    require(assoc_set(store, OBJECT, KEY, held, ASSOC_RETAIN) == ASSOC_OK);
    clear_key();
}

static void demote_to_assign_then_clear(void)
{
    require(assoc_set(store, OBJECT, KEY, held, ASSOC_ASSIGN) == ASSOC_OK);
    clear_key();
}

static void grow_then_replace(void)
{
    set_keys(OBJECT, MAX_KEYS, MAX_KEYS + 20, C, ASSOC_ASSIGN);
    replace_with_b();
}

static void shrink_then_dispose(void)
{
    set_keys(OBJECT, 1, key_count, NULL, ASSOC_ASSIGN);
    assoc_collect(store);
    dispose_object();
}

static void dispose_then_reuse_the_address(void)
{
    dispose_object();
    replace_with_b();
    clear_key();
}

static action *const displacements[] = {
    replace_with_b,
    clear_key,
    swap,
    take,
    remove_all_keys,
    dispose_object,
    remove_all_beside_a_system_entry,
    set_again_then_clear,
    demote_to_assign_then_clear,
    grow_then_replace,
    shrink_then_dispose,
    dispose_then_reuse_the_address,
};

/* Ways to read it. Each ends up with the last reference, and drops it. */

static void finish_read(void *value)
{
    assert_ptr_equal(value, held);
    assert_int_equal(references(held), 1);
    drop(held);
}

static void get_retained(void)
{
    finish_read(assoc_get_retained(store, OBJECT, KEY));
}

static void get_autoreleased(void)
{
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), held);
    assert_int_equal(references(held), 1);
    drain_pool();
}

static void lose_get_or_set(void)
{
    void *winner;
    assert_int_equal(assoc_get_or_set(store, OBJECT, KEY, C, ASSOC_ASSIGN, &winner),
                     ASSOC_CONFLICT);
    finish_read(winner);
}

static bool see_it_alive(void *argument, void *object, const void *key, void *value,
                         assoc_policy policy)
{
    (void)argument, (void)object, (void)policy;
    if (key == KEY) {
        assert_ptr_equal(value, held);
        assert_true(references(held) > 0);
    }
    return true;
}

static void visit(void)
{
    assert_ok(assoc_visit(store, OBJECT, see_it_alive, NULL));
}

static void assert_survives_every_displacement(action *read, assoc_policy policy)
{
    for (size_t i = 0; i < 2 * COUNT(displacements); i++) {
        void *value = new_value();
        add_neighbours();
        held = put(value, policy);
        disown(value);
        (i % 2 ? during_elsewhere : during)(RETAIN, 0, displacements[i / 2]);
        read();
        assert_false(hook_is_pending(RETAIN));
        assert_int_equal(references(held), 0);
        dispose_object();
    }
}

SIZED_TEST(R2_get_retained_survives_any_write_under_each_owning_policy)
{
    for (size_t i = 0; i < OWNING_POLICIES; i++)
        assert_survives_every_displacement(get_retained, policies[i]);
}

SIZED_TEST(R3_an_atomic_get_survives_any_write)
{
    assert_survives_every_displacement(get_autoreleased, ASSOC_RETAIN);
    assert_survives_every_displacement(get_autoreleased, ASSOC_COPY);
}

SIZED_TEST(X2_the_winner_survives_any_write)
{
    assert_survives_every_displacement(lose_get_or_set, ASSOC_RETAIN_NONATOMIC);
}

SIZED_TEST(X5_a_visited_value_survives_any_write)
{
    assert_survives_every_displacement(visit, ASSOC_RETAIN_NONATOMIC);
}

static void rebuild_everything_then_clear(void)
{
    populate(0, 3000);
    assoc_collect(store);
    clear_key();
}

SIZED_TEST(R3_a_reader_is_paid_after_its_table_was_freed)
{
    add_neighbours();
    disown(held = put(B, ASSOC_RETAIN));
    during(RETAIN, 0, rebuild_everything_then_clear);
    get_retained();
}

SIZED_TEST(X2_a_stored_winner_survives_a_write_before_the_call_returns)
{
    void *winner;
    add_neighbours();
    during(RETAIN, 0, clear_key);
    during(FIRST, 0, clear_key);
    assert_ok(assoc_get_or_set(store, OBJECT, KEY, A, ASSOC_COPY, &winner));
    assert_ptr_equal(winner, copy_of(A));
    clear_key();
    held = winner;
    finish_read(winner);
}

/* Nested readers, on one thread or each on its own. The innermost displaces all their values. */

static size_t depth, depth_limit;
static bool across_threads;

static void nest(void);

static void read_one_level(void)
{
    size_t index = depth++ % key_count;
    during(RETAIN, 0, nest);
    require(assoc_get_retained(store, OBJECT, key_at(index)) == filled[index]);
    drop(filled[index]);
}

static void nest(void)
{
    if (depth == depth_limit)
        dispose_object();
    else if (across_threads)
        on_another_thread(read_one_level);
    else
        read_one_level();
}

static void assert_all_are_paid(size_t readers, bool threaded)
{
    fill(ASSOC_RETAIN_NONATOMIC, 0);
    depth = 0;
    depth_limit = readers;
    across_threads = threaded;
    nest();
    assert_int_equal(depth, readers);
    assert_int_equal(filled_alive(), 0);
}

SIZED_TEST(C5_retaining_gets_nest_to_any_depth)
{
    for (size_t readers = 1; readers <= 10; readers++)
        assert_all_are_paid(readers, false);
    assert_all_are_paid(1000, false);
}

SIZED_TEST(R3_more_readers_than_a_word_has_bits_are_all_paid)
{
    assert_all_are_paid(70, true);
}

/* The writer is held in turn, inside the retain with which it pays. */

static void read_and_overwrite(void)
{
    require(!assoc_get_retained(store, OBJECT, KEY));
    replace_with_b();
    dispose_object();
}

static void clear_and_be_interrupted(void)
{
    during(RETAIN, 0, read_and_overwrite);
    clear_key();
    require(!hook_is_pending(RETAIN));
}

SIZED_TEST(C5_the_retain_that_pays_a_reader_may_call_the_store)
{
    add_neighbours();
    disown(held = put(A, ASSOC_RETAIN));
    during(RETAIN, 0, clear_and_be_interrupted);
    get_retained();
}

static pthread_t payer;
static sem_t paying, reader_done;

static void outwait_the_reader(void)
{
    sem_post(&paying);
    sem_wait(&reader_done);
}

static void clear_slowly(void)
{
    during(RETAIN, 0, outwait_the_reader);
    clear_key();
}

static void start_payer(void)
{
    payer = start_thread(clear_slowly);
    sem_wait(&paying);
}

static void finish_payer(void)
{
    sem_post(&reader_done);
    join_thread(payer);
}

SIZED_TEST(R5_a_payment_that_comes_too_late_is_taken_back)
{
    sem_init(&paying, 0, 0);
    sem_init(&reader_done, 0, 0);
    add_neighbours();
    disown(held = put(A, ASSOC_RETAIN));
    during(RETAIN, 0, start_payer);
    assert_ptr_equal(assoc_get_retained(store, OBJECT, KEY), A);
    drop(A);
    /* It arrives during the same thread's next get, of another value. */
    replace_with_b();
    during(RETAIN, 0, finish_payer);
    assert_ptr_equal(assoc_get_retained(store, OBJECT, KEY), B);
    drop(B);
    assert_int_equal(references(A), 0);
    assert_int_equal(references(B), 2);
}
