#include "memory/locks.h"

#include "memory/os.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#include <urcu/urcu-bp.h>

enum { HOOKS_UNDECIDED, HOOKS_BY_LIBRARY, HOOKS_BY_HOST };

/* Plug-ins may bring several copies of the library to one liburcu. They all use the first copy's
 * `common`, so its layout is fixed for every version. */
struct common {
    pthread_mutex_t locks[LOCKS];
    atomic_word hooks;
    atomic_word forker; /* the thread that holds the locks for a fork; the rest is its to write */
    pid_t parent;
    size_t generation; /* how many forks lie between this process and the first */
};

/* liburcu's counter has a cache line to itself, and the copies meet in the padding. A symbol of our
 * own would not do: a version script or a static link hides it, and musl does not unify it. */
extern struct {
    unsigned long counter, padding[6];
    atomic_word common;
} urcu_bp_gp;

static struct common *common(void)
{
    static struct common own = {
        .locks = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER}};
    if (!load(&urcu_bp_gp.common))
        cas(&urcu_bp_gp.common, 0, (uintptr_t)&own);
    return (struct common *)load(&urcu_bp_gp.common);
}

void assoc_lock(enum lock lock)
{
    pthread_mutex_lock(&common()->locks[lock]);
}

void assoc_unlock(enum lock lock)
{
    pthread_mutex_unlock(&common()->locks[lock]);
}

static bool host_runs_hooks(void)
{
    return load(&common()->hooks) == HOOKS_BY_HOST;
}

static bool is_forking(void)
{
    return load(&common()->forker) == (uintptr_t)pthread_self();
}

/* A fork may run each handler many times, once for each registration of each copy. The first run
 * does the work. */
static void before_fork(void)
{
    if (is_forking())
        return;
    if (host_runs_hooks()) {
        /* Its hook may have run, and the holders of our other locks would be waiting for us. */
        assoc_lock(LOCK_HEAPS);
    } else {
        for (enum lock lock = 0; lock < LOCKS; lock++)
            assoc_lock(lock);
        /* The hook leaves signals blocked, and the handlers to come may wait for a collector. */
        sigset_t mask;
        pthread_sigmask(SIG_SETMASK, NULL, &mask);
        urcu_bp_before_fork();
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
    }
    common()->parent = getpid();
    exchange(&common()->forker, (uintptr_t)pthread_self());
}

static void end_fork(void (*urcu_hook)(void))
{
    exchange(&common()->forker, 0);
    if (!host_runs_hooks()) {
        /* The hook would undo what a handler of the host's has done to the mask since. */
        sigset_t mask;
        pthread_sigmask(SIG_SETMASK, NULL, &mask);
        urcu_hook();
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
        assoc_unlock(LOCK_REGISTRATION);
        assoc_unlock(LOCK_PERIOD);
    }
    assoc_unlock(LOCK_HEAPS);
}

static void after_fork_in_parent(void)
{
    if (is_forking())
        end_fork(urcu_bp_after_fork_parent);
}

/* This copy's: what it does in a child, and the generation for which it last did. */
static void (*forget_parent)(void);
static size_t generation;

static void join_generation(void)
{
    if (generation == common()->generation)
        return;
    generation = common()->generation;
    if (forget_parent)
        forget_parent();
}

static void after_fork_in_child(void)
{
    if (is_forking()) {
        common()->generation++;
        if (host_runs_hooks()) {
            pthread_mutex_init(&common()->locks[LOCK_PERIOD], NULL);
            pthread_mutex_init(&common()->locks[LOCK_REGISTRATION], NULL);
        }
        join_generation();
        end_fork(urcu_bp_after_fork_child);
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
    after_fork_in_parent();
    return forking;
}

void assoc_fork_resume(const bool *suspended)
{
    if (*suspended)
        before_fork();
}

/* After a fork, handlers run in the order of their registration. Ours come early, so that the
 * host's may even wait for other threads' calls. */
__attribute__((constructor(101))) static void end_forks_early(void)
{
    KEEP_ERRNO;
    pthread_atfork(NULL, after_fork_in_parent, after_fork_in_child);
}

/* Before a fork they run in reverse. Ours comes late, so that it waits for `deallocate` before the
 * allocator's handler takes the allocator's lock. */
bool assoc_fork_start(void)
{
    KEEP_ERRNO;
    cas(&common()->hooks, HOOKS_UNDECIDED, HOOKS_BY_LIBRARY);
    generation = common()->generation;
    return pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

bool assoc_fork_leave_hooks_to_host(void)
{
    cas(&common()->hooks, HOOKS_UNDECIDED, HOOKS_BY_HOST);
    return host_runs_hooks();
}
