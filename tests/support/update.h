/* For a scheduler's assoc_checked_atomic(). */
#ifndef SUPPORT_UPDATE_H
#define SUPPORT_UPDATE_H

#include <atomics.h>

/* What a write leaves in a word that held `old`. A CAS is taken to succeed. */
static inline uintptr_t atomic_update(enum atomic_op op, uintptr_t old, uintptr_t operand,
                                      uintptr_t expected)
{
    if (op == ATOMIC_STORE_PART)
        return (old & ~expected) | operand;
    return op == ATOMIC_ADD   ? old + operand
           : op == ATOMIC_OR  ? old | operand
           : op == ATOMIC_AND ? old & operand
           : op == ATOMIC_XOR ? old ^ operand
                              : operand;
}

#endif
