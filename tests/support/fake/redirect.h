/* Included ahead of each of the library's sources, to turn what they ask of the system to
 * system.c. */
#ifndef SUPPORT_FAKE_REDIRECT_H
#define SUPPORT_FAKE_REDIRECT_H

/* Fibers share one real thread, so these are plain variables, which a switch swaps. */
#define _Thread_local __attribute__((section("thread_locals")))

#define aligned_alloc fake_aligned_alloc
#define mmap fake_mmap
#define pthread_key_create fake_pthread_key_create
#define pthread_setspecific fake_pthread_setspecific

#endif
