/* What a store keeps in its memory, and which calls write to it: all of it comes from one mapping,
 * which the tests search or make read-only. */
#include "test.h"

#include <sys/mman.h>

enum { ARENA_BYTES = 32 << 20, BYSTANDERS = 500 };

static char *arena;
static size_t used;

static void *allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    size_t start = (used + alignment - 1) / alignment * alignment;
    used = start + size;
    require(used <= ARENA_BYTES);
    return arena + start;
}

static void deallocate(void *context, void *block, size_t size, size_t alignment)
{
    (void)context;
    require((char *)block >= arena && (char *)block + size <= arena + used);
    require((uintptr_t)block % alignment == 0);
}

static void protect(int access)
{
    assert_return_code(mprotect(arena, ARENA_BYTES, access), 0);
}

static void open_in_arena(void)
{
    close_store();
    if (arena)
        munmap(arena, ARENA_BYTES);
    arena = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(arena, MAP_FAILED);
    used = 0;
    assoc_config config = manual_config();
    config.allocate = allocate;
    config.deallocate = deallocate;
    open_store(config);
}

static size_t words_within(const void *start, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < used / sizeof(uintptr_t); i++)
        count += ((uintptr_t *)arena)[i] - (uintptr_t)start < size;
    return count;
}

/* A write to the store's memory faults, which fails the test. */
static void assert_writes_nothing(action *calls)
{
    size_t before = used;
    take_log();
    protect(PROT_READ);
    calls();
    protect(PROT_READ | PROT_WRITE);
    assert_int_equal(used, before);
    assert_log("");
}

SIZED_TEST(S3_objects_are_disguised_and_values_are_not)
{
    /* OBJECT has only one byte that is not zero, so a word of tags could equal it. */
    char object[16];
    open_in_arena();
    set_keys(object, 0, key_count, A, ASSOC_RETAIN);
    assert_int_equal(words_within(object, sizeof object), 0);
    fill(ASSOC_RETAIN, 1);
    for (size_t i = 0; i < key_count; i++)
        assert_true(words_within(filled[i], 1) > 0);
}

TEST(S5_all_tables_come_from_allocate)
{
    open_in_arena();
    populate(0, BYSTANDERS);
    assoc_stats stats = stats_of(store);
    assert_true(words_within(A, 1) >= stats.associations);
    assert_true(stats.bytes <= used);
    assert_in_range((uintptr_t)store, (uintptr_t)arena, (uintptr_t)arena + used);
}

static void borrow(void)
{
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), A);
    assert_neighbours_intact();
    assert_null(assoc_get(store, OBJECT, key_at(MAX_KEYS)));
    for (size_t i = 1; i <= BYSTANDERS; i++)
        assert_null(assoc_get(store, object_at(i), KEY));
}

SIZED_TEST(C3_a_borrowed_get_writes_and_allocates_nothing)
{
    open_in_arena();
    populate(0, BYSTANDERS);
    add_neighbours();
    put(A, ASSOC_ASSIGN);
    assert_writes_nothing(borrow);
    put(A, ASSOC_RETAIN_NONATOMIC);
    assert_writes_nothing(borrow);
}

static void remove_nothing(void)
{
    for (size_t i = 0; i <= BYSTANDERS; i++) {
        assoc_dispose(store, object_at(i));
        assert_ok(assoc_remove_all(store, object_at(i)));
    }
}

SIZED_TEST(D3_removing_from_an_object_not_set_since_its_dispose_writes_nothing)
{
    open_in_arena();
    assert_writes_nothing(remove_nothing);
    populate(0, BYSTANDERS);
    assert_writes_nothing(remove_nothing);
    fill(ASSOC_RETAIN, 1);
    assoc_dispose(store, OBJECT);
    assert_writes_nothing(remove_nothing);
}
