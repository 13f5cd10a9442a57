#include "arena.h"

#include "scheduler.h"
#include "trace.h"

#include <script/frame.h>
#include <string.h>

enum { UNIT = 64, UNITS = ARENA_BYTES / UNIT, BLOCKS = 64, POISON = 0xdb };

struct block {
    uint16_t offset, size;
    uint16_t freed_at; /* 0 while it lives */
    uint8_t owner;     /* NOBODY once it is published */
};

static _Alignas(ARENA_BYTES) unsigned char memory[ARENA_BYTES];

static REWOUND struct {
    struct block blocks[BLOCKS];
    uint8_t block_at[UNITS]; /* 1 + the index, or 0 between blocks */
    unsigned block_count;
    uint16_t frees;
    size_t top;
    size_t first_failure, failure_count;
    struct arena_totals totals;
} arena;

static void check_poison(const struct block *block)
{
    const unsigned char *bytes = memory + block->offset;
    CHECK(bytes[0] == POISON && memcmp(bytes, bytes + 1, block->size - 1U) == 0,
          "the block @%x was written to after it was freed", block->offset);
}

static struct block *carve(size_t size)
{
    size_t units = (size + UNIT - 1) / UNIT;
    CHECK(arena.block_count < BLOCKS && units < UNITS - arena.top / UNIT,
          "memory grows without bound");
    struct block *block = &arena.blocks[arena.block_count++];
    *block = (struct block){(uint16_t)arena.top, (uint16_t)size, 0, NOBODY};
    memset(arena.block_at + arena.top / UNIT, (int)arena.block_count, units);
    memset(memory + arena.top, POISON, (units + 1) * UNIT);
    arena.top += (units + 1) * UNIT;
    return block;
}

void *scheduler_allocate(size_t size)
{
    return memory + carve(size)->offset;
}

void *host_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    CHECK(size && alignment <= UNIT && size % alignment == 0, "a bad allocation of %zu bytes",
          size);
    scheduler_step(STEP_OTHER);
    bool fails = arena.totals.allocations++ - arena.first_failure < arena.failure_count;
    scheduler_note_allocation(!fails);
    if (fails) {
        arena.totals.failures++;
        TRACE("allocate %lu bytes -> NULL", size);
        return NULL;
    }
    struct block *latest = NULL;
    for (struct block *block = arena.blocks; block < arena.blocks + arena.block_count; block++)
        if (block->size == size && block->freed_at > (latest ? latest->freed_at : 0))
            latest = block;
    if (latest)
        check_poison(latest);
    else
        latest = carve(size);
    latest->freed_at = 0;
    latest->owner = scheduler_self() == HOST ? NOBODY : (uint8_t)scheduler_self();
    arena.totals.bytes += size;
    TRACE("allocate %lu bytes -> @%lx", size, latest->offset);
    return memory + latest->offset;
}

static struct block *live_block_at(uintptr_t offset)
{
    unsigned index = offset < ARENA_BYTES ? arena.block_at[offset / UNIT] : 0;
    struct block *block = index ? &arena.blocks[index - 1] : NULL;
    return block && !block->freed_at && offset - block->offset < block->size ? block : NULL;
}

void host_deallocate(void *context, void *start, size_t size, size_t alignment)
{
    (void)context, (void)alignment;
    scheduler_step(STEP_OTHER);
    uintptr_t offset = (uintptr_t)start - (uintptr_t)memory;
    TRACE("deallocate @%lx", offset);
    struct block *block = live_block_at(offset);
    CHECK(block && block->offset == offset && block->size == size,
          "deallocate was not given a live block and its size");
    memset(start, POISON, size);
    block->freed_at = ++arena.frees;
    arena.totals.bytes -= size;
}

void arena_plan_failures(unsigned skip, unsigned count)
{
    arena.first_failure = arena.totals.allocations + skip;
    arena.failure_count = count;
}

bool arena_contains(uintptr_t address)
{
    return address - (uintptr_t)memory < ARENA_BYTES;
}

bool arena_is_private(const void *word)
{
    const struct block *block = live_block_at((uintptr_t)word - (uintptr_t)memory);
    return block && block->owner == scheduler_self();
}

/* Publishes the private blocks that these bytes point to, and so on from those. */
static void publish_from(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uintptr_t)) {
        uintptr_t pointer;
        memcpy(&pointer, (const char *)start + at, sizeof pointer);
        struct block *block = live_block_at(pointer - (uintptr_t)memory);
        if (block && block->owner == scheduler_self()) {
            block->owner = NOBODY;
            publish_from(memory + block->offset, block->size);
        }
    }
}

void arena_note_write(const void *word, uintptr_t written)
{
    const struct block *block = live_block_at((uintptr_t)word - (uintptr_t)memory);
    if (block && block->owner != NOBODY)
        return;
    publish_from(&written, sizeof written);
    if (block && block->offset == arena_offset(store) && !written && (uintptr_t)word % UNIT == 0)
        publish_from(word, UNIT);
}

void arena_check_access(const void *word)
{
    uintptr_t offset = (uintptr_t)word - (uintptr_t)memory;
    if (offset >= ARENA_BYTES)
        return;
    const struct block *block = live_block_at(offset);
    CHECK(block, "@%lx is touched, and is freed or in no block", offset);
    CHECK(block->owner == NOBODY || block->owner == scheduler_self(),
          "@%lx is touched, and has been reallocated to another thread", offset);
}

void arena_check_poison(void)
{
    for (struct block *block = arena.blocks; block < arena.blocks + arena.block_count; block++)
        if (block->freed_at)
            check_poison(block);
}

struct arena_totals arena_totals(void)
{
    return arena.totals;
}

void *arena_state(size_t *size)
{
    *size = arena.top;
    return memory;
}
