/* The runtime on real threads: values and tables come from a heap, and everything is tallied. */
#ifndef STRESS_HOST_HOST_H
#define STRESS_HOST_HOST_H

#include "heap.h"

#include <runtime/call.h>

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

#endif
