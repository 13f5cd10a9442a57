/* Random choices, from a stream that each thread has to itself. */
#ifndef SUPPORT_DICE_H
#define SUPPORT_DICE_H

#include <stdbool.h>
#include <stdint.h>

void dice_seed(uint64_t seed, uint64_t stream);

/* Returns a number below `sides`. */
unsigned roll(unsigned sides);

static inline bool one_in(unsigned sides)
{
    return roll(sides) == 0;
}

#define PICK(array) (array)[roll(sizeof(array) / sizeof *(array))]

#endif
