#include "memory/grace.h"

#include "memory/locks.h"
#include "memory/membarrier.h"
#include "memory/os.h"

#include <pthread.h>
#include <urcu/config.h>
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

#ifndef ASSOC_INLINE_RCU
/* NULL until liburcu has registered the thread. */
extern _Thread_local __attribute__((tls_model("global-dynamic"))) void *urcu_bp_reader;
#endif

#ifdef CONFIG_RCU_FORCE_SYS_MEMBARRIER
/* Such a liburcu has no fences to fall back on, and no variable to say so. */
#undef urcu_bp_has_sys_membarrier
static int urcu_bp_has_sys_membarrier = 1;
#elif !defined ASSOC_INLINE_RCU
extern int urcu_bp_has_sys_membarrier;
#endif

uint32_t assoc_grace_needs_fences;
static bool began_with_membarrier;

/* liburcu's fork hooks miss a lock that it takes while a thread registers, and a child that
 * inherits it locked hangs. It takes the same as a thread exits, which is out of our reach. */
static OUT_OF_LINE void register_thread(void)
{
    KEEP_ERRNO;
    OUTSIDE_FORK;
    assoc_lock_registration(urcu_bp_register_thread);
}

void assoc_grace_enter(void)
{
    /* A thread that liburcu knows must not take the lock: it may be in a section of the host's, for
     * which a fork is waiting. */
    while (UNLIKELY(!urcu_bp_reader))
        register_thread();
    urcu_bp_read_lock();
}

void assoc_grace_leave(void)
{
    SECTION_ENDS();
    urcu_bp_read_unlock();
}

bool assoc_grace_in_section(void)
{
    return urcu_bp_reader && urcu_bp_read_ongoing();
}

void assoc_grace_start(void)
{
    /* This starts liburcu, if our caller is a constructor that runs before its own. */
    assoc_grace_enter();
    assoc_grace_leave();
    began_with_membarrier = urcu_bp_has_sys_membarrier;
    assoc_grace_needs_fences = !began_with_membarrier;
}

bool assoc_grace_leave_fork_to_host(void)
{
    return assoc_fork_leave_hooks_to_host();
}

/* liburcu asks for membarrier once, and aborts if it fails later. But a sandbox may have closed
 * since, and a child under gVisor has lost the registration. */
static void check_membarrier(void)
{
    if (urcu_bp_has_sys_membarrier && assoc_membarrier_register())
        return;
    CMM_STORE_SHARED(urcu_bp_has_sys_membarrier, 0);
    CMM_STORE_SHARED(assoc_grace_needs_fences, 1);
    /* A reader that has passed the test may begin one more section with no fence, at any later
     * time. If it has seen a block that is now retired, its entry shows after this long. */
    assoc_await_stores();
}

void assoc_grace_wait(void)
{
    KEEP_ERRNO;
    /* liburcu sleeps in poll(), a cancellation point, with its lock held. */
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    assoc_lock(LOCK_PERIOD);
    if (began_with_membarrier)
        check_membarrier();
    urcu_bp_synchronize_rcu();
    assoc_unlock(LOCK_PERIOD);
    pthread_setcancelstate(cancellation, NULL);
    SECTIONS_HAVE_ENDED();
}
