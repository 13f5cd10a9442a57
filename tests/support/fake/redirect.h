/* Included ahead of each of the library's sources, to turn what they ask of the system to
 * system.c. */
#ifndef SUPPORT_FAKE_REDIRECT_H
#define SUPPORT_FAKE_REDIRECT_H

/* Fibers share one real thread, so these are plain variables, which a switch swaps. */
#define _Thread_local __attribute__((section("thread_locals")))

#define aligned_alloc fake_aligned_alloc
#define nanosleep fake_nanosleep
#define pthread_atfork fake_pthread_atfork
#define pthread_create fake_pthread_create
#define pthread_detach fake_pthread_detach
#define pthread_key_create fake_pthread_key_create
#define pthread_mutex_lock fake_pthread_mutex_lock
#define pthread_mutex_unlock fake_pthread_mutex_unlock
#define pthread_self fake_pthread_self
#define pthread_setname_np fake_pthread_setname_np
#define pthread_setspecific fake_pthread_setspecific
#define pthread_sigmask fake_pthread_sigmask
#define sem_clockwait fake_sem_clockwait
#define sem_post fake_sem_post

#endif
