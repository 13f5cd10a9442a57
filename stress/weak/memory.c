#include "memory.h"

#include "system.h"

#include <compiler.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

/* Aligned to its size, so that an execution does not depend on where the system puts it. */
enum { ARENA_BYTES = 1 << 20, ARENA_LINES = ARENA_BYTES / CACHE_LINE, PAGE = 4096 };

static char *arena;
static size_t lines_used;
static bool live[ARENA_LINES];     /* by a block's first line */
static bool *life_of[ARENA_LINES]; /* by any line */

void memory_reset(void)
{
    if (!arena)
        arena = aligned_alloc(ARENA_BYTES, ARENA_BYTES);
    if (!arena)
        err(2, "no memory for the arena");
    memset(life_of, 0, lines_used * sizeof *life_of);
    lines_used = 0;
}

static size_t line_of(const void *address)
{
    return ((uintptr_t)address - (uintptr_t)arena) / CACHE_LINE;
}

void *host_allocate(void *context, size_t size, size_t alignment)
{
    (void)context, (void)alignment;
    size_t first = lines_used;
    lines_used += (size + CACHE_LINE - 1) / CACHE_LINE;
    CHECK(lines_used <= ARENA_LINES, "the library allocates without end");
    for (size_t line = first; line < lines_used; line++)
        life_of[line] = &live[first];
    live[first] = true;
    machine_write(&live[first], HERE);
    return arena + first * CACHE_LINE;
}

void host_deallocate(void *context, void *block, size_t size, size_t alignment)
{
    (void)context, (void)size, (void)alignment;
    CHECK(line_of(block) < lines_used && live[line_of(block)], "a block is freed twice");
    live[line_of(block)] = false;
    machine_write(&live[line_of(block)], HERE);
}

void memory_use(const void *address, const struct place *place)
{
    if ((uintptr_t)address < PAGE)
        machine_fail("a null pointer is followed", place);
    if (line_of(address) >= lines_used)
        return;
    if (!life_of[line_of(address)] || !*life_of[line_of(address)])
        machine_fail("memory outside any live block is used", place);
    if (system_is_racing())
        machine_read(life_of[line_of(address)], place);
}

/* The library is compiled with -fsanitize=thread for the calls that this puts before each plain
 * access. They come here, and ThreadSanitizer itself is not linked. */

static void note_access(const char *address, size_t size, bool write)
{
    static const struct place place = {"a plain field", "", 0};
    memory_use(address, &place);
    if (line_of(address) >= lines_used || !system_is_racing())
        return;
    const size_t word = sizeof(uintptr_t);
    for (const char *at = address - (uintptr_t)address % word; at < address + size; at += word)
        (write ? machine_write : machine_read)(at, &place);
}

#define HOOKS(read, write, size, ...)                                                              \
    void __tsan_##read(__VA_ARGS__)                                                                \
    {                                                                                              \
        note_access(address, size, false);                                                         \
    }                                                                                              \
    void __tsan_##write(__VA_ARGS__)                                                               \
    {                                                                                              \
        note_access(address, size, true);                                                          \
    }

HOOKS(read1, write1, 1, void *address)
HOOKS(read2, write2, 2, void *address)
HOOKS(read4, write4, 4, void *address)
HOOKS(read8, write8, 8, void *address)
HOOKS(read16, write16, 16, void *address)
HOOKS(unaligned_read2, unaligned_write2, 2, void *address)
HOOKS(unaligned_read4, unaligned_write4, 4, void *address)
HOOKS(unaligned_read8, unaligned_write8, 8, void *address)
HOOKS(unaligned_read16, unaligned_write16, 16, void *address)
HOOKS(read_range, write_range, size, void *address, size_t size)

/* Newer versions of clang send the library's copies and fills here. */
void *__tsan_memmove(void *to, const void *from, size_t size)
{
    if (size) {
        note_access(from, size, false);
        note_access(to, size, true);
    }
    return memmove(to, from, size);
}

void *__tsan_memcpy(void *to, const void *from, size_t size)
{
    return __tsan_memmove(to, from, size);
}

void *__tsan_memset(void *to, int byte, size_t size)
{
    if (size)
        note_access(to, size, true);
    return memset(to, byte, size);
}

void __tsan_init(void)
{
}

void __tsan_func_entry(void *caller)
{
    (void)caller;
}

void __tsan_func_exit(void)
{
}
