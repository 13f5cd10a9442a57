/* Where values and tables come from. Neither heap returns NULL; both scribble on what is freed. */
#ifndef STRESS_HOST_HEAP_H
#define STRESS_HOST_HEAP_H

#include <runtime/ledger.h>

/* malloc, which the sanitizers watch. */
const struct heap *system_heap(void);

/* Takes no lock, so a thread may be frozen or lost to a fork inside it. It reuses a freed block at
 * once. Its free lists synchronise their users, which would hide races from ThreadSanitizer. */
const struct heap *lock_free_heap(void);

#endif
