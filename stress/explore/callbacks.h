/* The store's callbacks. Each is a step, keeps the ledger, and adds to the call's record. */
#ifndef EXPLORE_CALLBACKS_H
#define EXPLORE_CALLBACKS_H

#include "scenario.h"

#include <history.h>

/* A call in progress. */
struct frame {
    struct history_call *call;      /* NULL if it is not recorded */
    const struct operation *nested; /* to run in a callback, until it has */
    void *offered;                  /* the value that it was given, or the copy */
    void *autoreleased;
    size_t failed_allocations; /* before it */
    bool may_wait;
    struct frame *outer;
};

extern const assoc_config callbacks;

/* Bracket a call on the running thread. Entering is a step. A nested operation that found no
 * callback runs on leaving. */
void frame_enter(struct frame *frame);
void frame_leave(struct frame *frame, assoc_status status);

/* What every callback does first. Returns the running thread's innermost call. */
struct frame *callback_begin(void);

void frame_run_nested(struct frame *frame);

#endif
