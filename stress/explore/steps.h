/* The library's atomic steps. Each is sequentially consistent here, whatever order it names. */
#ifndef EXPLORE_STEPS_H
#define EXPLORE_STEPS_H

#include <script/script.h>
#include <stdbool.h>
#include <stddef.h>

/* How many writes and pauses the threads have made, the library's own apart. */
size_t steps_writes(void);

/* While this is on, a load is no step: nothing schedules, counts or traces it. */
void steps_overlook(bool on);

/* How often the running thread has waited for a line, or has ended a write. */
size_t steps_helps(void);

/* Makes the calls between these two SEALED or STALLED. */
void steps_hold_up(enum manner manner);
void steps_end_hold_up(void);

#endif
