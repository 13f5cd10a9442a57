/* How the examples check their claims, in any build. */
#ifndef EXAMPLE_REQUIRE_H
#define EXAMPLE_REQUIRE_H

#include <assoc/assoc.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool holds, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", claim);
        abort();
    }
}

static inline void require_ok(assoc_status status)
{
    require(status == ASSOC_OK, assoc_status_message(status));
}

static inline size_t count_associations(assoc_store *store)
{
    assoc_stats stats;
    stats.size = sizeof stats;
    require_ok(assoc_get_stats(store, &stats));
    return stats.associations;
}

#endif
