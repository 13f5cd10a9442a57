/* Where each weakening was last seen to fail. These are only hints, which spare the sweep a search:
 * one that is wrong or missing costs time, and nothing else. */
#ifndef WEAK_WITNESSES_H
#define WEAK_WITNESSES_H

#include "scenarios.h"
#include "sites.h"

struct witness {
    const struct scenario *scenario; /* NULL for none */
    uint64_t execution;
    enum weakening weakening;
    unsigned site; /* site_count() if the library no longer has one of that name */
};

struct witnesses {
    unsigned count;
    struct witness each[2 * MAX_SITES];
};

void witnesses_read(const char *path, struct witnesses *witnesses);
void witnesses_write(const char *path, const struct witnesses *witnesses);

#endif
