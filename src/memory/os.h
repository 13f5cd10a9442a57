/* What the library asks of Linux and the C library for its thread. None of it is a cancellation
 * point, changes errno or blocks its caller's signals. */
#ifndef ASSOC_OS_H
#define ASSOC_OS_H

#include "atomics.h"

#include <errno.h>

INLINE void restore_errno(const int *saved)
{
    errno = *saved;
}

/* The enclosing scope leaves errno as it found it. */
#define KEEP_ERRNO ON_EXIT(restore_errno) const int saved_errno = errno

/* Starts a detached thread, or returns false. Its `body` begins with assoc_os_disinherit(). */
bool assoc_os_spawn(void *(*body)(void *));
void assoc_os_disinherit(void);

/* A thread that is about to return makes a farewell, a number above UINT32_MAX. With it another
 * can wait until the kernel no longer counts the thread, which is later than a join would return.
 * A smaller number is no thread's. */
uintptr_t assoc_os_farewell(void);
void assoc_os_await_exit(uintptr_t farewell);

/* A futex. The wait ends at a wake, at once if the word has left `seen`, or for no reason. */
enum { FOREVER = 0 };
void assoc_os_wait(atomic_word *word, uintptr_t seen, long microseconds);
void assoc_os_wake(atomic_word *word);

/* Sleeps for a millisecond, or less if a signal comes. */
static inline void assoc_nap(void)
{
    assoc_os_wait(&(atomic_word){0}, 0, 1000);
}

/* Threads are numbered as they first ask, which spreads them more evenly than a hash would. */
size_t assoc_os_thread_number(void);

/* Gives `fallback` if the system has no randomness yet. */
uintptr_t assoc_os_random(uintptr_t fallback);

#endif
