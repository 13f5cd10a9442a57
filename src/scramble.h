/* A fair sample of words that may be evenly spaced, such as addresses. */
#ifndef ASSOC_SCRAMBLE_H
#define ASSOC_SCRAMBLE_H

#include "compiler.h"

#include <stdint.h>

#define HASH_MULTIPLIER UINT64_C(0xdaa66d2c7ddf743f)

/* Unlike one product, it leaves no trace of a stride or a ratio between its inputs. */
INLINE uint32_t scramble(uintptr_t word)
{
    word *= HASH_MULTIPLIER;
    return (uint32_t)((word ^ word >> 32) * HASH_MULTIPLIER >> 32);
}

#endif
