/* The library's locks, and fork, which has to hold them all along with liburcu's.
 *
 * liburcu waits for its locks with every signal blocked, and a collector that stops threads by
 * signal then waits for ever. So each long hold of one of them lies inside a lock of ours, for
 * which threads wait with their signals open. */
#ifndef ASSOC_LOCKS_H
#define ASSOC_LOCKS_H

#include "compiler.h"

#include <stdbool.h>

/* Only fork holds two at once. */
enum lock {
    LOCK_PERIOD, /* around a grace period */
    LOCK_HEAPS,  /* around the reclaimer's work on the heaps, `deallocate` included */
    LOCKS,
};

void assoc_lock(enum lock lock);
void assoc_unlock(enum lock lock);

/* Runs a thread's registration with liburcu. It waits for a fork, but not for other registrations:
 * a collector may have stopped one of those, and be making its own first call. */
void assoc_lock_registration(void (*registration)(void));

/* Registers the fork handlers and runs `start`, unless both have succeeded before. Unlike
 * pthread_once it tries again after a failure, and in the child of a fork that interrupted it. */
bool assoc_start_once(bool (*start)(void));
/* Leaves liburcu's fork hooks to the host. Returns false if it is too late for that. */
bool assoc_fork_leave_hooks_to_host(void);
/* Has every child of a fork run `forget` first. */
void assoc_fork_on_child(void (*forget)(void));

/* A fork handler of the host's may call the library between two of ours. In the child, this does
 * the work of our handler ahead of its turn. */
void assoc_fork_catch_up(void);

/* Comes before whatever may wait for a lock or for the reclaimer. It catches up, and in the parent
 * lets go of fork's locks until the scope ends. */
#define OUTSIDE_FORK ON_EXIT(assoc_fork_resume) const bool fork_suspended = assoc_fork_suspend()
bool assoc_fork_suspend(void);
void assoc_fork_resume(const bool *suspended);

#endif
