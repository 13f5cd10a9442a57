/* Makes random calls on the host's store, and notes what each did and when. */
#ifndef STRESS_RECORD_RECORDER_H
#define STRESS_RECORD_RECORDER_H

#include "host/host.h"

enum { LOG_CALLS = 1000 };

/* One thread's part of a history. It keeps the values that the thread made alive, so that no two
 * share an address. Copies die as usual, and so do weak entries' targets. */
struct log {
    struct history history;
    unsigned thread;
    bool alone; /* the store has no other object, so a sweep may cover it all */
    size_t value_count;
    void *values[LOG_CALLS];
    void *target;          /* of its latest weak set */
    const void *last_seen; /* what the next compare-and-set expects */
};

/* Makes one call on an object that uses `keys` keys, or returns false if the log is full. An
 * object that no other thread uses may move to `twin`, unless that is 0. */
bool recorder_call(struct log *log, unsigned object, unsigned twin, unsigned keys);

#endif
