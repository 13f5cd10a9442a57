/* Linked with libassoc's sources: performs each atomic step, and reports it to the model. */
#include "atomics.h"
#include "sharing.h"

static uintptr_t store_part(atomic_word *word, uintptr_t part, uintptr_t mask)
{
    uintptr_t old = atomic_load(&word->bits);
    while (!atomic_compare_exchange_weak(&word->bits, &old, (old & ~mask) | part))
        continue;
    return old;
}

uintptr_t assoc_checked_atomic(enum atomic_op op, atomic_word *word, uintptr_t operand,
                               uintptr_t expected, memory_order order)
{
    (void)order;
    if (word)
        sharing_note(word, op != ATOMIC_LOAD); /* a CAS that fails takes the line all the same */
    switch (op) {
    case ATOMIC_LOAD:
        return atomic_load(&word->bits);
    case ATOMIC_STORE:
    case ATOMIC_EXCHANGE:
        return atomic_exchange(&word->bits, operand);
    case ATOMIC_STORE_PART:
        return store_part(word, operand, expected);
    case ATOMIC_CAS:
        atomic_compare_exchange_strong(&word->bits, &expected, operand);
        return expected;
    case ATOMIC_ADD:
        return atomic_fetch_add(&word->bits, operand);
    case ATOMIC_OR:
        return atomic_fetch_or(&word->bits, operand);
    case ATOMIC_AND:
        return atomic_fetch_and(&word->bits, operand);
    case ATOMIC_XOR:
        return atomic_fetch_xor(&word->bits, operand);
    case ATOMIC_LIGHT_FENCE: /* it touches no line, and the call to here has ordered the compiler */
    case ATOMIC_PAUSE:
        break;
    }
    return 0;
}
