/* The objects that the calls under way are using, so that one which needs some to itself can be
 * kept from overlapping the others. */
#ifndef EXPLORE_CLAIM_H
#define EXPLORE_CLAIM_H

#include <stdbool.h>
#include <stdint.h>

struct claim {
    uint64_t objects; /* a bit for each */
    bool exclusive;
    struct claim *next;
};

/* Fails if the claim conflicts with one that has not ended, on any thread. */
bool claim_try(struct claim *claim);
void claim_end(const struct claim *claim);

#endif
