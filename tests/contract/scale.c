/* Sizes that only the tuning that ships can reach in good time. */
#include "test.h"

#include <stdlib.h>

enum { MANY = 100000 };

TEST(S2_one_object_holds_100000_keys)
{
    for (uintptr_t i = 0; i < MANY; i++)
        assert_ok(assoc_set(store, OBJECT, key_at(i), new_value(), ASSOC_RETAIN_NONATOMIC));
    assert_int_equal(stats_of(store).associations, MANY);
    for (size_t i = 1; i < MANY; i++) {
        void *value = assoc_get(store, OBJECT, key_at(i));
        assert_true((uintptr_t)value > (uintptr_t)assoc_get(store, OBJECT, key_at(i - 1)));
        assert_int_equal(references(value), 2);
    }
    assoc_dispose(store, OBJECT);
    assert_int_equal(calls_of(RELEASE), MANY);
}

TEST(S2_objects_and_keys_may_have_any_stride)
{
    enum { EACH = 1000 };
    for (uintptr_t stride = 1; stride <= 1ULL << 52; stride <<= 4) {
        for (uintptr_t word = stride; word <= EACH * stride; word += stride) {
            assert_ok(assoc_set(store, (void *)word, KEY, (void *)word, ASSOC_ASSIGN));
            assert_ok(assoc_set(store, OBJECT, (void *)word, (void *)word, ASSOC_ASSIGN));
        }
        assoc_collect(store);
        assert_in_range(allocated_bytes(), 0, (size_t)2 * EACH * ASSOC_BYTES_PER_ASSOCIATION);
        for (uintptr_t word = stride; word <= EACH * stride; word += stride) {
            assert_int_equal(assoc_take(store, (void *)word, KEY, NULL), word);
            assert_int_equal(assoc_take(store, OBJECT, (void *)word, NULL), word);
        }
    }
}

/* Enough that a shard's table would pass 256 KiB if it did not split. */
TEST(huge_M3_a_store_splits_in_small_steps_and_shrinks_back_to_its_survivors)
{
    enum { OBJECTS = 1000000, EVERY = 100000 };
    for (size_t i = 0; i < OBJECTS; i++)
        require(assoc_set(store, object_at(i), KEY, A, ASSOC_ASSIGN) == ASSOC_OK);
    assert_in_range(largest_allocation(), 0, 256 << 10);
    for (size_t i = 0; i < OBJECTS; i++)
        require(i % EVERY == 0 || assoc_take(store, object_at(i), KEY, NULL) == A);
    assoc_collect(store);
    assert_int_equal(stats_of(store).objects, OBJECTS / EVERY);
    assert_in_range(allocated_bytes(), 0,
                    ASSOC_BYTES_FIXED + OBJECTS / EVERY * ASSOC_BYTES_PER_ASSOCIATION);
}

static void add_a_key(void)
{
    require(assoc_set(store, OBJECT, key_at(MANY), B, ASSOC_ASSIGN) == ASSOC_OK);
}

/* In a record of this size the other writer naps before it takes over. */
TEST(C2_a_stopped_rebuild_of_a_large_record_holds_up_nobody)
{
    size_t keys = 0;
    for (; keys <= MANY / 10 || hook_is_pending(ALLOCATE); keys++) {
        if (keys == MANY / 10)
            during_elsewhere(ALLOCATE, 0, add_a_key);
        assert_ok(assoc_set(store, OBJECT, key_at(keys), A, ASSOC_ASSIGN));
    }
    assert_int_equal(stats_of(store).associations, keys + 1);
    assert_ptr_equal(peek(key_at(MANY)), B);
}

/* Large tables give their pages back as they are freed, with the host's blocks all around them. */
TEST(M3_the_default_allocator_discards_no_page_of_a_neighbour)
{
    reopen(without_allocator(manual_config()));
    static uintptr_t *neighbours[MANY + 1];
    for (uintptr_t i = 1; i <= MANY; i++) {
        assert_ok(assoc_set(store, object_at(i % 8), key_at(i), (void *)i, ASSOC_ASSIGN));
        neighbours[i] = malloc(sizeof *neighbours[i]);
        require(neighbours[i]);
        *neighbours[i] = i;
    }
    assoc_collect(store);
    for (uintptr_t i = MANY; i >= 1; i--) {
        assert_int_equal(assoc_get(store, object_at(i % 8), key_at(i)), i);
        assert_int_equal(*neighbours[i], i);
        free(neighbours[i]);
    }
}
