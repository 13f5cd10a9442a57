/* The library's atomic steps. Each is sequentially consistent here, whatever order it names. */
#ifndef EXPLORE_STEPS_H
#define EXPLORE_STEPS_H

#include <stdbool.h>
#include <stddef.h>

/* How many writes and pauses the threads have made, the library's own apart. */
size_t steps_writes(void);

/* While this is on, a load is no step: nothing schedules, counts or traces it. */
void steps_overlook(bool on);

#endif
