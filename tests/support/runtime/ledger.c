#include "ledger.h"

#include "check.h"

#include <inttypes.h>
#include <stdalign.h>

#define PIN (1L << 32)
enum { POOL_ADDRESSES = 1 << 18 };

static struct {
    atomic_uint used;
    unsigned vacant;
    struct value values[POOL_ADDRESSES];
} pool;

static unsigned pool_used(void)
{
    return atomic_load_explicit(&pool.used, memory_order_relaxed);
}

void pool_reset(void)
{
    pool.used = pool.vacant = 0;
}

unsigned pool_address(uintptr_t word)
{
    uintptr_t address = (word - (uintptr_t)POOL_WORD(0)) / 16;
    return address <= pool_used() && (void *)word == POOL_WORD(address) ? (unsigned)address : 0;
}

void pool_check_balance(void)
{
    for (struct value *value = pool.values + 1; value <= pool.values + pool.used; value++)
        CHECK(value->count % PIN == 0, "a reference to v%" PRIuPTR " has leaked", value->name);
}

void *pool_state(size_t *size)
{
    *size = (size_t)((char *)&pool.values[pool_used() + 1] - (char *)&pool);
    return &pool;
}

/* Returns a word for a new value, and its name. */
static void *pool_take(uintptr_t *name)
{
    unsigned address = pool.vacant;
    if (address) {
        pool.vacant = pool.values[address].next_vacant;
        *name = pool.values[address].name + REUSED_ADDRESSES;
    } else {
        *name = address = atomic_fetch_add_explicit(&pool.used, 1, memory_order_relaxed) + 1;
        CHECK(address < (runtime.reuses ? REUSED_ADDRESSES : POOL_ADDRESSES), "too many values");
    }
    return POOL_WORD(address);
}

struct value *value_at(const void *word)
{
    if (runtime.heap) {
        const struct value *value = word;
        CHECK(value->name == (uintptr_t)word, "%p is freed, or was never a value", word);
        return (struct value *)value;
    }
    unsigned address = pool_address((uintptr_t)word);
    CHECK(address, "%p was never a value", word);
    return &pool.values[address];
}

void *value_create(const void *object, const void *key, uint64_t number)
{
    void *word =
        runtime.heap ? runtime.heap->allocate(sizeof(struct value), alignof(struct value)) : NULL;
    uintptr_t name = (uintptr_t)word;
    struct value *value = word ? word : value_at(word = pool_take(&name));
    *value =
        (struct value){.count = 1, .name = name, .object = object, .key = key, .number = number};
    runtime.observe(ON_BIRTH, word);
    return word;
}

void value_retain(void *word)
{
    struct value *value = value_at(word);
    CHECK(atomic_fetch_add_explicit(&value->count, 1, memory_order_relaxed) > 0,
          "R3: v%" PRIuPTR " is retained after its last release", value->name);
    runtime.observe(ON_COUNT_UP, word);
}

bool value_release(void *word)
{
    if (!word)
        return false;
    struct value *value = value_at(word);
    uintptr_t name = value->name;
    long before = atomic_fetch_sub_explicit(&value->count, 1, memory_order_release);
    CHECK(before % PIN > 0, "v%" PRIuPTR " is released too often", name);
    runtime.observe(ON_COUNT_DOWN, word);
    /* A load and not a fence, which ThreadSanitizer would not see. */
    if (before != 1 || atomic_load_explicit(&value->count, memory_order_acquire) != 0)
        return false;
    runtime.observe(ON_DEATH, word);
    CHECK(!value_references(word), "R3: v%" PRIuPTR " is retained as it dies", name);
    if (runtime.heap) {
        runtime.heap->deallocate(value, sizeof *value);
    } else if (runtime.reuses) {
        value->next_vacant = pool.vacant;
        pool.vacant = pool_address((uintptr_t)word);
    }
    return true;
}

void value_pin(void *word, int change)
{
    atomic_fetch_add_explicit(&value_at(word)->count, change * (PIN - 1), memory_order_relaxed);
}

int value_references(const void *word)
{
    long count = atomic_load_explicit(&value_at(word)->count, memory_order_relaxed);
    return (int)(count / PIN + count % PIN);
}

uintptr_t value_name(const void *word)
{
    if (!word || runtime.heap)
        return (uintptr_t)word;
    uintptr_t name = value_at(word)->name;
    runtime.observe(ON_READ, (void *)word);
    return name;
}

uint64_t value_inspect(const void *word, const void *object, const void *key)
{
    if (!word)
        return 0;
    const struct value *value = value_at(word);
    uintptr_t name = value_name(word);
    CHECK(value_references(word) > 0, "v%" PRIuPTR " is handed out after its last release", name);
    CHECK(!value->object || (value->object == object && value->key == key),
          "object %p, key %p gave the value of object %p, key %p", object, key, value->object,
          value->key);
    return value->number;
}
