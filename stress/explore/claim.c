#include "claim.h"

static struct claim *claims; /* none between runs, so there is nothing to rewind */

bool claim_try(struct claim *claim)
{
    for (const struct claim *other = claims; other; other = other->next)
        if (claim->objects & other->objects && (claim->exclusive || other->exclusive))
            return false;
    claim->next = claims;
    claims = claim;
    return true;
}

void claim_end(const struct claim *claim)
{
    struct claim **link = &claims;
    while (*link != claim)
        link = &(*link)->next;
    *link = claim->next;
}
