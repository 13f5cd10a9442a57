#include "steps.h"

#include "arena.h"
#include "roots.h"
#include "scheduler.h"
#include "trace.h"

#include <update.h>

static size_t writes;
static bool overlooked;

void steps_overlook(bool on)
{
    overlooked = on;
}

size_t steps_writes(void)
{
    return writes;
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
    return old;
}
