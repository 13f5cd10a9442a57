#include "steps.h"

#include "arena.h"
#include "roots.h"
#include "scheduler.h"
#include "trace.h"

#include <check.h>
#include <table/line.h>
#include <update.h>

static size_t writes, helps[ACTORS];
static bool overlooked;

static struct hold_up {
    enum manner manner;
    bool happened, drops_stores;
    const atomic_word *dead_root;
    uintptr_t last_table;
} hold_up;

void steps_overlook(bool on)
{
    overlooked = on;
}

size_t steps_writes(void)
{
    return writes;
}

size_t steps_helps(void)
{
    return helps[scheduler_self()];
}

void steps_hold_up(enum manner manner)
{
    hold_up = (struct hold_up){.manner = manner};
}

void steps_end_hold_up(void)
{
    bool happened = hold_up.happened;
    hold_up = (struct hold_up){0};
    CHECK(happened, "the set-up's call makes no line busy, and ends no record");
}

/* A writer that stalls makes none of its stores. A clear that stalls does not see its record die.
 */
static void hold_up_after_cas(atomic_word *word, uintptr_t old, uintptr_t new)
{
    if (new &LINE_BUSY) {
        hold_up.happened = true;
        hold_up.drops_stores = hold_up.manner == STALLED;
        if (hold_up.manner == SEALED)
            word->bits = new | LINE_SEALED | (new &LINE_ARRAY ? LINE_TAINTED : 0);
    } else if (arena_contains(old) && !arena_contains(new)) { /* the empty table is static */
        hold_up = (struct hold_up){.happened = true, .dead_root = word, .last_table = old};
    }
}

uintptr_t assoc_checked_atomic(enum atomic_op op, atomic_word *word, uintptr_t operand,
                               uintptr_t expected, memory_order order)
{
    (void)order;
    if (op == ATOMIC_LIGHT_FENCE)
        return 0;
    if (overlooked && op == ATOMIC_LOAD) {
        arena_check_access(word);
        return atomic_load_explicit(&word->bits, memory_order_relaxed);
    }
    if (hold_up.drops_stores) {
        hold_up.drops_stores = op != ATOMIC_STORE_PART;
        return 0;
    }
    if (op == ATOMIC_LOAD && word == hold_up.dead_root)
        return hold_up.last_table;
    helps[scheduler_self()] += op == ATOMIC_PAUSE || op == ATOMIC_STORE_PART;
    const void *code = __builtin_return_address(0);
    writes += op != ATOMIC_LOAD && scheduler_self() != RECLAIMER;
    if (op == ATOMIC_PAUSE) {
        trace_note(code, "pause", 0, 0, 0);
        scheduler_pause();
        return 0;
    }
    if (arena_is_private(word))
        scheduler_count_step();
    else
        scheduler_step(op == ATOMIC_LOAD ? STEP_OTHER : op == ATOMIC_CAS ? STEP_CAS : STEP_WRITE);

    uintptr_t old = atomic_load_explicit(&word->bits, memory_order_relaxed);
    if (op == ATOMIC_LOAD && scheduler_self() >= HOST) {
        arena_check_access(word);
        return old; /* untraced: they sweep whole tables, and would bury the race */
    }
    roots_note_read(old);
    bool fails = op == ATOMIC_CAS && old != expected;
    uintptr_t new = fails ? old : atomic_update(op, old, operand, expected);
    const char *format = op == ATOMIC_LOAD  ? "load  @%04lx %lx"
                         : op != ATOMIC_CAS ? "write @%04lx %lx -> %lx"
                         : old == expected  ? "CAS   @%04lx %lx -> %lx"
                                            : "CAS   @%04lx %lx fails";
    trace_note(code, format, arena_offset(word), old, new);
    arena_check_access(word);
    if (op != ATOMIC_LOAD) {
        arena_note_write(word, new);
        atomic_store_explicit(&word->bits, new, memory_order_relaxed);
    }
    if (op == ATOMIC_CAS && !fails && hold_up.manner && !hold_up.happened)
        hold_up_after_cas(word, old, new);
    return old;
}
