/* Work on `store` that checks its own results. Each lane has objects of its own, so threads in
 * different lanes may run at once. */
#ifndef TESTS_WORKLOAD_H
#define TESTS_WORKLOAD_H

#include "host.h"

/* Sets the keys from `first` up to `end`. */
void set_keys(void *object, size_t first, size_t end, void *value, assoc_policy policy);

/* Single calls for hooks and threads: on KEY, on OBJECT, and on the store. */
void replace_with_b(void);
void clear_key(void);
void remove_all_keys(void);
void dispose_object(void);
void collect_store(void);

/* Gives `count` objects 1 to 5 keys each, all of which hold A. */
void populate(size_t lane, size_t count);
void require_populated(size_t lane, size_t count);
void depopulate(size_t lane, size_t count);
/* All three in turn, while fighting the other lanes over one key of OBJECT. */
void exercise(size_t lane, size_t count);
/* Exercises enough objects to rebuild tables at both levels. */
void churn(size_t lane);

#endif
