/* The library's memory. A freed block is poisoned, and is the first to be handed out again.
 * host_allocate() and host_deallocate() are each a step. */
#ifndef EXPLORE_ARENA_H
#define EXPLORE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ARENA_BYTES = 1 << 16 };

/* Fails `count` allocations, after the next `skip`. */
void arena_plan_failures(unsigned skip, unsigned count);

/* A block is private to the thread that allocated it, until that makes it reachable: by an atomic
 * write to a shared word, or by opening a lock of the store's, which guards the rest of its cache
 * line. Steps in a private block commute with those of other threads, and are not scheduled. */
bool arena_is_private(const void *word);
void arena_note_write(const void *word, uintptr_t written);

/* Fails the run if `word` is in the arena but not in a live block that this thread may know. */
void arena_check_access(const void *word);

/* Fails the run if a freed block has been written to. */
void arena_check_poison(void);

struct arena_totals {
    size_t allocations; /* failed ones too */
    size_t failures;
    size_t bytes; /* that the store holds */
};
struct arena_totals arena_totals(void);

/* For a snapshot: returns the memory, and says how much of it is in use. */
void *arena_state(size_t *size);

/* What a trace calls `word`. */
static inline uintptr_t arena_offset(const void *word)
{
    return (uintptr_t)word % ARENA_BYTES;
}

bool arena_contains(uintptr_t address);

#endif
