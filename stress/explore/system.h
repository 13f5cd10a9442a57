/* What the library finds beneath it: its atomics, its grace periods, and its threads. */
#ifndef EXPLORE_SYSTEM_H
#define EXPLORE_SYSTEM_H

#include <fake/system.h>

/* How many writes and pauses the threads have made, the library's own apart. */
size_t system_writes(void);

#endif
