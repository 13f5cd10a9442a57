#include "ledger.h"

#include "check.h"
#include "history/history.h"

#include <inttypes.h>
#include <stdalign.h>

#define PIN (1L << 32)
enum { POOL_ADDRESSES = 1 << 18 };

static struct {
    atomic_uint used, weak_references;
    unsigned vacant;
    struct value values[POOL_ADDRESSES];
} pool;

_Thread_local struct history *obituaries;

static unsigned pool_used(void)
{
    return atomic_load_explicit(&pool.used, memory_order_relaxed);
}

void pool_reset(void)
{
    pool.used = pool.weak_references = pool.vacant = 0;
}

unsigned pool_address(uintptr_t word)
{
    const void *first = POOL_WORD(0);
    uintptr_t address = (word - (uintptr_t)first) / 16;
    return address <= pool_used() && (void *)word == POOL_WORD(address) ? (unsigned)address : 0;
}

void pool_check_balance(void)
{
    for (struct value *value = pool.values + 1; value <= pool.values + pool.used; value++)
        CHECK(value->count % PIN == 0, "a reference to v%" PRIuPTR " has leaked", value->name);
    CHECK(!pool.weak_references, "Y1: a slot is never destroyed");
}

size_t pool_weak_references(void)
{
    return pool.weak_references;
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
    *value = (struct value){
        .count = 1, .name = name, .object = object, .key = key, .number = number, .keepers = 1};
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

static void let_go(struct value *value)
{
    if (atomic_fetch_sub_explicit(&value->keepers, 1, memory_order_acq_rel) == 1)
        runtime.heap->deallocate(value, sizeof *value);
}

static void note_death(const struct value *value, uint64_t invoked)
{
    size_t place = atomic_load_explicit(&value->weak_place, memory_order_relaxed);
    if (!place--)
        return;
    struct history_call *death =
        history_add(obituaries, CALL_DEATH, place / HISTORY_KEYS, place % HISTORY_KEYS, invoked);
    death->expected = value->name;
    death->returned = history_tick(obituaries);
}

bool value_release(void *word)
{
    if (!word)
        return false;
    struct value *value = value_at(word);
    uintptr_t name = value->name;
    uint64_t invoked = obituaries ? *obituaries->clock + 1 : 0;
    long before = atomic_fetch_sub_explicit(&value->count, 1, memory_order_release);
    CHECK(before % PIN > 0, "v%" PRIuPTR " is released too often", name);
    runtime.observe(ON_COUNT_DOWN, word);
    /* A load and not a fence, which ThreadSanitizer would not see. */
    if (before != 1 || atomic_load_explicit(&value->count, memory_order_acquire) != 0)
        return false;
    if (obituaries)
        note_death(value, invoked);
    runtime.observe(ON_DEATH, word);
    CHECK(!value_references(word), "R3: v%" PRIuPTR " is retained as it dies", name);
    if (runtime.heap) {
        let_go(value);
    } else if (runtime.reuses) {
        value->next_vacant = pool.vacant;
        pool.vacant = pool_address((uintptr_t)word);
    }
    return true;
}

uintptr_t value_weaken(void *word)
{
    struct value *value = value_at(word);
    CHECK(value_references(word) > 0, "Y1: weak_init is given a dead value");
    atomic_fetch_add_explicit(runtime.heap ? &value->keepers : &pool.weak_references, 1,
                              memory_order_relaxed);
    return value->name;
}

static void *word_named(uintptr_t name)
{
    return runtime.heap ? (void *)name : POOL_WORD(runtime.reuses ? name % REUSED_ADDRESSES : name);
}

bool value_was_named(uintptr_t name)
{
    if (runtime.heap)
        return name && name % alignof(struct value) == 0;
    return pool_address((uintptr_t)word_named(name)) && name <= value_at(word_named(name))->name;
}

void *value_strengthen(uintptr_t name)
{
    void *word = word_named(name);
    struct value *value = value_at(word);
    long count =
        value->name == name ? atomic_load_explicit(&value->count, memory_order_relaxed) : 0;
    while (count &&
           !atomic_compare_exchange_weak_explicit(&value->count, &count, count + 1,
                                                  memory_order_relaxed, memory_order_relaxed)) {
    }
    if (!count)
        return NULL;
    runtime.observe(ON_COUNT_UP, word);
    return word;
}

void value_forget(uintptr_t name)
{
    if (runtime.heap)
        let_go(value_at((void *)name));
    else
        atomic_fetch_sub_explicit(&pool.weak_references, 1, memory_order_relaxed);
}

void value_note_key(void *word, size_t key)
{
    atomic_fetch_or_explicit(&value_at(word)->offered, UINT64_C(1) << key % 64,
                             memory_order_relaxed);
}

void value_note_weak(void *word, size_t place)
{
    size_t old =
        atomic_exchange_explicit(&value_at(word)->weak_place, place + 1, memory_order_relaxed);
    CHECK(!old || old == place + 1, "a history has one value as a weak entry in two places");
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
