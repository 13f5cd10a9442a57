/* A field of objects that all threads fill and empty together, over and over, so that the shards'
 * tables keep growing and shrinking. The objects before it are left for hot spots. */
#ifndef STRESS_HOST_FIELD_H
#define STRESS_HOST_FIELD_H

#include "calls.h"

enum { FIELD_START = 32, FIELD_OBJECTS = 4096, FIELD_KEYS = 3, FIELD_CYCLE = 2 * FIELD_OBJECTS };

/* Claims the next of the cycle's steps, which field_work() then takes. */
unsigned field_claim(void);
void *field_object(unsigned step);
void field_work(unsigned step);

#endif
