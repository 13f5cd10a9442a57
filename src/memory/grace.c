#include "memory/grace.h"

#include "atomics.h"

#include <pthread.h>
#include <urcu/urcu-bp.h>

/* ThreadSanitizer cannot see into liburcu, so it is told the one thing that a grace period means:
 * the end of a section happens before the end of the wait. Readers acquire nothing, since that
 * would order them among themselves and hide real races. */
#ifdef ASSOC_TSAN
#include <sanitizer/tsan_interface.h>
static char section_ended;
#define SECTION_ENDS() __tsan_release(&section_ended)
#define SECTIONS_HAVE_ENDED() __tsan_acquire(&section_ended)
#else
#define SECTION_ENDS() (void)0
#define SECTIONS_HAVE_ENDED() (void)0
#endif

/* liburcu's fork hooks miss a lock that it takes while a thread registers, and a child that
 * inherits it locked hangs. So registration runs under this lock, which fork does take.
 * liburcu also takes its lock for an instant as a thread exits, and that is out of our reach. */
static pthread_mutex_t registration = PTHREAD_MUTEX_INITIALIZER;

enum { FORK_UNDECIDED, FORK_BY_LIBRARY, FORK_BY_HOST };
static atomic_word fork_hooks;
/* A child that was forked during the start runs it again, but has inherited the handlers. */
static bool inherited;

static void before_fork(void)
{
    pthread_mutex_lock(&registration);
    urcu_bp_before_fork();
}

static void after_fork_in_parent(void)
{
    urcu_bp_after_fork_parent();
    pthread_mutex_unlock(&registration);
}

static void after_fork_in_child(void)
{
    inherited = true;
    urcu_bp_after_fork_child();
    pthread_mutex_unlock(&registration);
}

/* A host that has run liburcu's hook holds the lock that a registering thread waits for. Fork
 * cannot wait for that thread, so the child forgets it instead. */
static void after_host_fork_in_child(void)
{
    pthread_mutex_init(&registration, NULL);
}

/* The first decision stands. Says whether that is for the host. */
static bool decide_fork_hooks(bool by_host)
{
    cas(&fork_hooks, FORK_UNDECIDED, by_host ? FORK_BY_HOST : FORK_BY_LIBRARY);
    return load(&fork_hooks) == FORK_BY_HOST;
}

bool assoc_grace_leave_fork_to_host(void)
{
    return decide_fork_hooks(true);
}

bool assoc_grace_start(void)
{
    if (decide_fork_hooks(false))
        return pthread_atfork(NULL, NULL, after_host_fork_in_child) == 0;
    return inherited || pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

void assoc_grace_wait(void)
{
    urcu_bp_synchronize_rcu();
    SECTIONS_HAVE_ENDED();
}

#ifndef ASSOC_INLINE_RCU
/* NULL until liburcu has registered the thread. */
extern _Thread_local __attribute__((tls_model("global-dynamic"))) void *urcu_bp_reader;
#endif

void assoc_grace_enter(void)
{
    /* A thread that liburcu knows must not take the lock: it may be in a section of the host's, for
     * which a fork that holds the lock is waiting. */
    while (UNLIKELY(!urcu_bp_reader)) {
        pthread_mutex_lock(&registration);
        urcu_bp_register_thread();
        pthread_mutex_unlock(&registration);
    }
    urcu_bp_read_lock();
}

void assoc_grace_leave(void)
{
    SECTION_ENDS();
    urcu_bp_read_unlock();
}
