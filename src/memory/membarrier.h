/* The heavy half of an asymmetric fence. light_fence() in atomics.h is the other half. */
#ifndef ASSOC_MEMBARRIER_H
#define ASSOC_MEMBARRIER_H

#include <stdbool.h>

/* Whether the system had the call when liburcu last asked. It makes no call itself. */
bool assoc_membarrier_works(void);

/* Has every thread of the process pass a full fence. If the system refuses, it waits until they
 * must have, and returns false. */
bool assoc_membarrier(void);

/* Its two parts that grace periods need too. Both may change errno. */
bool assoc_membarrier_register(void);
void assoc_await_stores(void);

#endif
