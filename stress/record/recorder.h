/* Makes random calls on the host's store, and notes what each did and when. */
#ifndef STRESS_RECORD_RECORDER_H
#define STRESS_RECORD_RECORDER_H

#include "host/host.h"

enum { LOG_CALLS = 1000 };

/* One thread's part of a history. It keeps the values that the thread made alive, so that no two
 * share an address. Copies die as usual. */
struct log {
    struct history history;
    unsigned thread;
    size_t value_count;
    void *values[LOG_CALLS];
    const void *last_seen; /* what the next compare-and-set expects */
};

/* Makes one call on an object that uses `keys` keys, or returns false if the log is full. */
bool recorder_call(struct log *log, unsigned object, unsigned keys);

#endif
