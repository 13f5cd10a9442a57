/* What Relacy adds to the ledger, for a host whose retain and release order nothing at all. */
#ifndef WEAK_VALUES_H
#define WEAK_VALUES_H

#include <runtime/ledger.h>

/* A value's contents are plain memory, so a read races unless the store has published them (R4). */
void values_observe(enum event event, void *word);

#endif
