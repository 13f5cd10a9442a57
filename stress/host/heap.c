#include "host.h"

#include <sanitizer/asan_interface.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void scribble(void *block, size_t size)
{
    /* Through a volatile pointer, or the compiler drops a store that only free() follows. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    fill(block, 0xdb, size);
}

static void *system_allocate(size_t size, size_t alignment)
{
    void *block = aligned_alloc(alignment, size);
    CHECK(block, "no memory for %zu bytes", size);
    return block;
}

static void system_deallocate(void *block, size_t size)
{
    scribble(block, size);
    free(block);
}

const struct heap *system_heap(void)
{
    static const struct heap heap = {system_allocate, system_deallocate};
    return &heap;
}

/* Blocks are powers of two, counted in lines, with a stack of free ones for each size. A stack's
 * head holds a line number (0: none) under a count of changes, which defeats ABA. */
enum { LINE = 64, LINES = 1 << 23, SIZES = 32 };
static struct arena {
    char lines[LINES][LINE];
    _Atomic uint32_t next_free[LINES];
} *arena;
static _Atomic uint64_t free_heads[SIZES];
static atomic_size_t lines_used = 1;

static unsigned size_class(size_t size)
{
    unsigned shift = 0;
    while ((size_t)LINE << shift < size)
        shift++;
    return shift;
}

static uint64_t head_after(uint64_t head, uint32_t line)
{
    return ((head >> 32) + 1) << 32 | line;
}

static size_t take_lines(unsigned shift)
{
    uint64_t head = atomic_load(&free_heads[shift]);
    for (uint32_t line; (line = (uint32_t)head);)
        if (atomic_compare_exchange_weak(&free_heads[shift], &head,
                                         head_after(head, atomic_load(&arena->next_free[line]))))
            return line;
    size_t lines = (size_t)1 << shift;
    size_t first = atomic_fetch_add(&lines_used, lines);
    CHECK(first + lines <= LINES, "the store has used up an arena of %zu bytes", sizeof *arena);
    return first;
}

static void *lock_free_allocate(size_t size, size_t alignment)
{
    CHECK(alignment <= LINE, "the arena cannot align to %zu bytes", alignment);
    void *block = arena->lines[take_lines(size_class(size))];
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

static void lock_free_deallocate(void *block, size_t size)
{
    scribble(block, size);
    ASAN_POISON_MEMORY_REGION(block, size);
    uint32_t line = (uint32_t)(((char *)block - (char *)arena) / LINE);
    _Atomic uint64_t *free_head = &free_heads[size_class(size)];
    uint64_t head = atomic_load(free_head);
    do
        atomic_store(&arena->next_free[line], (uint32_t)head);
    while (!atomic_compare_exchange_weak(free_head, &head, head_after(head, line)));
}

const struct heap *lock_free_heap(void)
{
    static const struct heap heap = {lock_free_allocate, lock_free_deallocate};
    if (!arena)
        arena = mmap(NULL, sizeof *arena, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(arena != MAP_FAILED, "no address space for an arena of %zu bytes", sizeof *arena);
    return &heap;
}
