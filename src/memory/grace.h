/* Grace periods, from liburcu's bp flavour: the one that needs no help from threads we do not own.
 *
 * A table that was reachable at any moment of a section stays allocated until that section ends.
 * No callback but `allocate` and `deallocate` runs inside one. */
#ifndef ASSOC_GRACE_H
#define ASSOC_GRACE_H

#include "compiler.h"

#include <stdbool.h>
#include <stdint.h>

/* Runs before the first store. */
void assoc_grace_start(void);
/* Leaves liburcu's fork hooks to the host. Returns false if it is too late for that. */
bool assoc_grace_leave_fork_to_host(void);
/* Returns once every section that had begun has ended. liburcu blocks the caller's signals
 * meanwhile, so a thread of the host's comes here only if the library's cannot. */
void assoc_grace_wait(void);

void assoc_grace_enter(void);
void assoc_grace_leave(void);
/* The host's own sections count too. */
bool assoc_grace_in_section(void);

/* Set, for good, where there is no membarrier. */
extern HIDDEN uint32_t assoc_grace_needs_fences;

#ifdef ASSOC_INLINE_RCU

#define _LGPL_SOURCE
#include <urcu/urcu-bp.h>

typedef struct urcu_bp_reader *fast_section;

/* What grace_try_enter() gave, for a function that has not been passed it. */
INLINE fast_section grace_own_section(void)
{
    return URCU_TLS(urcu_bp_reader);
}

/* Begins a section in the one case that is nearly every case: liburcu knows the thread, the thread
 * is in no section yet, and membarrier stands in for the reader's fences. urcu_bp_read_lock() and
 * its partner then come down to these two stores, and the rest of them would cost a get a tenth of
 * its time. Otherwise it returns false, and the caller goes by assoc_grace_enter(). */
INLINE bool grace_try_enter(fast_section *section)
{
    struct urcu_bp_reader *reader = *section = grace_own_section();
    _Static_assert(URCU_BP_GP_CTR_NEST_MASK == UINT32_MAX, "the low half counts the nesting");
    if (UNLIKELY(!reader) || UNLIKELY((uint32_t)reader->ctr | assoc_grace_needs_fences))
        return false;
    _CMM_STORE_SHARED(reader->ctr, _CMM_LOAD_SHARED(urcu_bp_gp.ctr));
    cmm_barrier();
    return true;
}

INLINE void grace_leave(fast_section section)
{
    cmm_barrier();
    _CMM_STORE_SHARED(section->ctr, 0);
}

#else

typedef void *fast_section;

INLINE fast_section grace_own_section(void)
{
    return NULL;
}

INLINE bool grace_try_enter(fast_section *section)
{
    *section = grace_own_section();
    assoc_grace_enter();
    return true;
}

INLINE void grace_leave(fast_section section)
{
    (void)section;
    assoc_grace_leave();
}

#endif

#endif
