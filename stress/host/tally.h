/* Process-wide event counts. They are relaxed, so they order nothing in ThreadSanitizer's eyes. */
#ifndef STRESS_HOST_TALLY_H
#define STRESS_HOST_TALLY_H

#include <runtime/ledger.h>

/* The kinds are the runtime's events, and these. */
enum { TALLY_CALLS = EVENTS, TALLY_TABLE_BYTES, TALLY_KINDS };

void tally_add(unsigned kind, long amount);

/* Exact once the threads that added have been joined. */
long tally_total(unsigned kind);

/* What the calling thread alone has added. */
long tally_mine(unsigned kind);

void tally_reset(void);

#endif
