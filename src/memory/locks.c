#include "memory/locks.h"

#include "memory/os.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
#include <urcu/static/urcu-bp.h>
#include <urcu/urcu-bp.h>

enum { HOOKS_UNDECIDED, HOOKS_BY_LIBRARY, HOOKS_BY_HOST };

/* Plug-ins may bring several copies of the library to one liburcu. They all use one `common`, so
 * its layout is fixed for every version. It is mapped, to outlive any copy that is unloaded. */
struct common {
    pthread_mutex_t locks[LOCKS];
    pthread_rwlock_t registrations;
    /* Kept while the forker has let go of the others for a call. A second fork would take them,
     * and then wait for a lock of the host's that the first one's handler holds. */
    pthread_mutex_t one_fork;
    atomic_word hooks;
    atomic_word forker; /* the thread that holds the locks for a fork; the rest is its to write */
    pid_t parent;
    size_t generation; /* how many forks lie between this process and the first */
};

/* liburcu's counter has a cache line to itself, and the copies meet in the padding. A symbol of our
 * own would not do: a version script or a static link hides it, and musl does not unify it. */
enum { MEETING_WORD = 7 };
_Static_assert(sizeof urcu_bp_gp > MEETING_WORD * sizeof(atomic_word), "liburcu pads its counter");

static atomic_word *meeting_place(void)
{
    return (atomic_word *)&urcu_bp_gp + MEETING_WORD;
}

/* NULL until some copy has called meet(). */
static struct common *common(void)
{
    return (struct common *)load(meeting_place());
}

static bool meet(void)
{
    if (common())
        return true;
    struct common *fresh =
        mmap(NULL, sizeof *fresh, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fresh == MAP_FAILED)
        return false;
    *fresh = (struct common){.locks = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER},
                             .registrations = PTHREAD_RWLOCK_INITIALIZER,
                             .one_fork = PTHREAD_MUTEX_INITIALIZER};
    if (!cas(meeting_place(), 0, (uintptr_t)fresh))
        munmap(fresh, sizeof *fresh);
    return true;
}

void assoc_lock(enum lock lock)
{
    pthread_mutex_lock(&common()->locks[lock]);
}

void assoc_unlock(enum lock lock)
{
    pthread_mutex_unlock(&common()->locks[lock]);
}

void assoc_lock_registration(void (*registration)(void))
{
    pthread_rwlock_rdlock(&common()->registrations);
    registration();
    pthread_rwlock_unlock(&common()->registrations);
}

static bool host_runs_hooks(void)
{
    return load(&common()->hooks) == HOOKS_BY_HOST;
}

static bool is_forking(void)
{
    return common() && load(&common()->forker) == (uintptr_t)pthread_self();
}

static void take_locks(void)
{
    if (host_runs_hooks()) {
        /* Its hook may have run, and the holders of our other locks would be waiting for us. */
        assoc_lock(LOCK_HEAPS);
    } else {
        for (enum lock lock = 0; lock < LOCKS; lock++)
            assoc_lock(lock);
        pthread_rwlock_wrlock(&common()->registrations);
        /* The hook leaves signals blocked, and the handlers to come may wait for a collector. */
        sigset_t mask;
        pthread_sigmask(SIG_SETMASK, NULL, &mask);
        urcu_bp_before_fork();
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
    }
    common()->parent = getpid();
    exchange(&common()->forker, (uintptr_t)pthread_self());
}

static void drop_locks(void (*urcu_hook)(void))
{
    exchange(&common()->forker, 0);
    if (!host_runs_hooks()) {
        /* The hook would undo what a handler of the host's has done to the mask since. */
        sigset_t mask;
        pthread_sigmask(SIG_SETMASK, NULL, &mask);
        urcu_hook();
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
        assoc_unlock(LOCK_PERIOD);
    }
    assoc_unlock(LOCK_HEAPS);
}

/* A fork may run each handler many times, once for each registration of each copy. The first run
 * does the work. */
static void before_fork(void)
{
    assoc_fork_catch_up(); /* a child handler of the host's may be forking again */
    if (is_forking())
        return;
    pthread_mutex_lock(&common()->one_fork);
    take_locks();
}

static void drop_locks_in_parent(void)
{
    drop_locks(urcu_bp_after_fork_parent);
    if (!host_runs_hooks())
        pthread_rwlock_unlock(&common()->registrations);
}

static void after_fork_in_parent(void)
{
    if (!is_forking())
        return;
    drop_locks_in_parent();
    pthread_mutex_unlock(&common()->one_fork);
}

/* This copy's: what it does in a child, and the generation for which it last did. */
static void (*forget_parent)(void);
static size_t generation;

static void join_generation(void)
{
    if (!common() || generation == common()->generation)
        return;
    generation = common()->generation;
    if (forget_parent)
        forget_parent();
}

static void after_fork_in_child(void)
{
    if (is_forking()) {
        common()->generation++;
        /* glibc knows the writer by its thread id, which the fork has changed. */
        pthread_rwlock_init(&common()->registrations, NULL);
        if (host_runs_hooks())
            pthread_mutex_init(&common()->locks[LOCK_PERIOD], NULL);
        join_generation();
        drop_locks(urcu_bp_after_fork_child);
        pthread_mutex_unlock(&common()->one_fork);
    }
    join_generation();
}

void assoc_fork_on_child(void (*forget)(void))
{
    forget_parent = forget;
}

void assoc_fork_catch_up(void)
{
    if (!is_forking() || getpid() != common()->parent)
        after_fork_in_child();
}

bool assoc_fork_suspend(void)
{
    assoc_fork_catch_up();
    bool forking = is_forking();
    if (forking)
        drop_locks_in_parent();
    return forking;
}

void assoc_fork_resume(const bool *suspended)
{
    if (*suspended)
        take_locks();
}

static atomic_word started; /* this copy */

/* A fork does not run a handler that was registered after it began. This one stands in, or the
 * child of a fork that outlasts the first create would wait for its parent's thread. */
static void before_fork_if_started(void)
{
    if (load(&started))
        before_fork();
}

/* After a fork, handlers run in the order of their registration. Ours come early, so that the
 * host's may even wait for other threads' calls. If a store has come earlier still, a stand-in
 * would only run ahead of its turn. */
__attribute__((constructor(101))) static void end_forks_early(void)
{
    KEEP_ERRNO;
    pthread_atfork(load(&started) ? NULL : before_fork_if_started, after_fork_in_parent,
                   after_fork_in_child);
}

/* Before a fork they run in reverse. Ours comes late, so that it waits for `deallocate` before the
 * allocator's handler takes the allocator's lock. */
static bool register_handlers(void)
{
    if (!meet())
        return false;
    cas(&common()->hooks, HOOKS_UNDECIDED, HOOKS_BY_LIBRARY);
    generation = common()->generation;
    exchange(&started, true);
    static bool registered;
    if (!registered)
        registered = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
    return registered;
}

/* Keeps forks out, since `start` may hold a lock of musl's that a child would inherit. */
static bool run_between_forks(bool (*start)(void))
{
    OUTSIDE_FORK;
    pthread_rwlock_rdlock(&common()->registrations);
    bool succeeded = start();
    pthread_rwlock_unlock(&common()->registrations);
    return succeeded;
}

bool assoc_start_once(bool (*start)(void))
{
    /* While a thread is at work this holds its process's id, so a child knows not to wait. */
    static atomic_word starter;
    enum { NOBODY = 0, FINISHED = INT_MAX };
    KEEP_ERRNO;
    for (uintptr_t seen; (seen = load(&starter)) != FINISHED;) {
        if (seen == (uintptr_t)getpid()) {
            assoc_nap();
        } else if (cas(&starter, seen, (uintptr_t)getpid())) {
            bool succeeded = register_handlers() && run_between_forks(start);
            exchange(&starter, succeeded ? FINISHED : NOBODY);
            return succeeded;
        }
    }
    return true;
}

bool assoc_fork_leave_hooks_to_host(void)
{
    KEEP_ERRNO;
    if (!meet())
        return false;
    cas(&common()->hooks, HOOKS_UNDECIDED, HOOKS_BY_HOST);
    return host_runs_hooks();
}
