#include "dice.h"

static _Thread_local uint64_t state;

void dice_seed(uint64_t seed, uint64_t stream)
{
    state = seed + stream * UINT64_C(0xd1342543de82ef95);
}

unsigned roll(unsigned sides)
{
    uint64_t bits = state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0x9fb21c651e98df25);
    bits = (bits ^ bits >> 32) * UINT64_C(0x9fb21c651e98df25);
    return (unsigned)((bits >> 32) * sides >> 32);
}
