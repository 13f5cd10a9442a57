/* The compiler extensions that the library uses; gcc and clang have them all. */
#ifndef ASSOC_COMPILER_H
#define ASSOC_COMPILER_H

#include <stddef.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Tells the optimiser what the caller has already checked. */
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

/* For code that is written once and specialised by its constant arguments. */
#define INLINE static inline __attribute__((always_inline))
/* For a rare path, whose registers and stack its caller must not pay for. */
#define OUT_OF_LINE __attribute__((noinline))
/* For a variable that several files share: reached directly, not through the GOT. */
#define HIDDEN __attribute__((visibility("hidden")))
/* Calls `function` with the variable's address when its scope ends, by an exception too. */
#define ON_EXIT(function) __attribute__((cleanup(function), unused))

#define CACHE_LINE 64

INLINE size_t lowest_bit(unsigned set)
{
    return (size_t)__builtin_ctzl(set);
}

/* Hides what is known of a value, so that arithmetic on it is not turned back into a branch. */
INLINE size_t opaque(size_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

#endif
