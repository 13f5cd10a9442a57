/* Memory follows the live entries down, however they leave. */
#include "test.h"

enum { MILLION = 1000000, MIB = 1 << 20 };

static void add_owners(size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        require(assoc_set(store, object_at(i), KEY, A, ASSOC_ASSIGN) == ASSOC_OK);
}

static bool is_dead(void *argument, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)argument, (void)object, (void)key, (void)value, (void)policy;
    return true;
}

static assoc_verdict condemn(void *argument, void *object, const void *key, void *value,
                             assoc_policy policy)
{
    return is_dead(argument, object, key, value, policy) ? ASSOC_REMOVE : ASSOC_KEEP;
}

TEST(huge_M3_a_sweep_of_everything_leaves_a_twentieth)
{
    for (size_t parts = 0; parts <= 100; parts += 100) {
        add_owners(0, (size_t)2 * MILLION);
        size_t peak = unretired_bytes();
        if (parts == 0)
            assoc_remove_if(store, NULL, is_dead, NULL);
        for (size_t part = 0; part < parts; part++)
            assert_ok(assoc_sweep(store, part, parts, condemn, NULL));
        assert_in_range(unretired_bytes(), 0, peak / 20);
    }
}

static void *keep_ten(void *argument, void *object, const void *key, void *value,
                      assoc_policy policy)
{
    (void)argument, (void)policy;
    return object_index(object) < 10 && key_index(key) < 10 ? value : NULL;
}

static void rewrite_without_allocating(void *object)
{
    size_t allocations = calls_of(ALLOCATE);
    assoc_rewrite(store, object, keep_ten, NULL);
    assert_int_equal(calls_of(ALLOCATE), allocations);
}

TEST(huge_M3_tables_shrink_after_a_rewrite_has_dropped_their_owners)
{
    add_owners(0, MILLION);
    rewrite_without_allocating(NULL);
    for (size_t cycle = 0; cycle < 50; cycle++) {
        add_owners(MILLION + cycle * 1000, 1000);
        rewrite_without_allocating(NULL);
    }
    assert_int_equal(stats_of(store).objects, 10);
    assert_in_range(unretired_bytes(), 0, 4 * MIB);
}

TEST(M3_the_next_insert_shrinks_what_rewrites_of_single_objects_have_emptied)
{
    enum { OWNERS = 100000 };
    add_owners(0, OWNERS);
    size_t peak = unretired_bytes();
    for (size_t i = 0; i < OWNERS; i++)
        rewrite_without_allocating(object_at(i));
    add_owners(OWNERS, 2000);
    assert_in_range(unretired_bytes(), 0, peak / 8);
}

TEST(M3_a_record_shrinks_after_a_rewrite_has_dropped_its_keys)
{
    set_keys(OBJECT, 0, 20000, A, ASSOC_ASSIGN);
    size_t peak = unretired_bytes();
    rewrite_without_allocating(OBJECT);
    set_keys(OBJECT, 20000, 20001, A, ASSOC_ASSIGN);
    assert_int_equal(stats_of(store).associations, 11);
    assert_in_range(unretired_bytes(), 0, peak / 20);
}

/* A host whose targets are numbers. Each multiple of 1,000 lives on, and of the rest the newest. */
static uintptr_t newest;
static size_t loads, slots;

static void *retain(void *context, void *value)
{
    (void)context;
    return value;
}

static void release(void *context, void *value)
{
    (void)context, (void)value;
}

static bool weak_init(void *context, void **slot, void *target)
{
    (void)context;
    *slot = target;
    slots++;
    return true;
}

static void *weak_load(void *context, void **slot)
{
    (void)context;
    loads++;
    return (uintptr_t)*slot == newest || (uintptr_t)*slot % 1000 == 0 ? *slot : NULL;
}

static void weak_destroy(void *context, void **slot)
{
    (void)context, (void)slot;
    slots--;
}

TEST(huge_Y4_dead_entries_are_dropped_as_the_object_grows)
{
    assoc_store *weak = new_store((assoc_config){
        sizeof(assoc_config), .retain = retain, .release = release, .weak_init = weak_init,
        .weak_load = weak_load, .weak_destroy = weak_destroy});
    for (newest = 1; newest <= MILLION; newest++) {
        void *word = (void *)newest;
        require((newest % 2
                     ? assoc_set(weak, OBJECT, word, word, ASSOC_WEAK)
                     : assoc_get_or_set(weak, OBJECT, word, word, ASSOC_WEAK, NULL)) == ASSOC_OK);
        assert_in_range(slots, 1, 100 + 5 * (newest / 1000));
    }
    assert_in_range(loads, 0, 5 * MILLION);
    for (uintptr_t word = 1000; word <= MILLION; word += 1000)
        assert_int_equal(assoc_get(weak, OBJECT, (void *)word), word);
    assoc_store_destroy(weak);
    assert_int_equal(slots, 0);
}
