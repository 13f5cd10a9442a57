/* The runtime on real threads: values and tables come from a heap, and everything is tallied. */
#ifndef STRESS_HOST_HOST_H
#define STRESS_HOST_HOST_H

#include <check.h>
#include <dice.h>
#include <runtime/call.h>
#include <runtime/ledger.h>

struct host_setup {
    const struct heap *heap; /* NULL: the system's */
    uint64_t flags;          /* for assoc_config */
    bool malloc_tables;      /* give the store no allocator: the baseline takes none */
    void (*interlude)(enum event event, void *subject); /* for the events up to ON_DEATH */
};

/* The value for ASSOC_ASSIGN, which the host keeps alive. It may be stored anywhere. */
extern void *immortal;

/* Takes over a reference, and drops it a few such calls later, on whichever thread. */
void host_keep_awhile(void *value);

/* The store has typed keys or not, at random. */
void host_open(struct host_setup setup);

/* With nothing else running: rewrites the store, checks the statistics and the memory bound,
 * destroys the store, and requires that every value and table was freed. */
void host_close(void);

/* Prints the tallies of the store just closed, ending the line. */
void host_report(void);

/* heap.c: where values and tables come from. Neither heap returns NULL; both scribble on what is
 * freed. */

/* malloc, which the sanitizers watch. */
const struct heap *system_heap(void);

/* Takes no lock, so a thread may be frozen or lost to a fork inside it. It reuses a freed block at
 * once. Its free lists synchronise their users, which would hide races from ThreadSanitizer. */
const struct heap *lock_free_heap(void);

/* tally.c: process-wide event counts. They are relaxed, so they order nothing in ThreadSanitizer's
 * eyes. */

/* The kinds are the runtime's events, and these. */
enum { TALLY_CALLS = EVENTS, TALLY_TABLE_BYTES, TALLY_KINDS };

void tally_add(unsigned kind, long amount);

/* Exact once the threads that added have been joined. */
long tally_total(unsigned kind);

/* What the calling thread alone has added. */
long tally_mine(unsigned kind);

void tally_reset(void);

#endif
