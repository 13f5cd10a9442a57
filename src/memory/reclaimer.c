#include "memory/reclaimer.h"

#include "memory/grace.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <time.h>

enum {
    /* A grace period interrupts every core, so blocks gather for this long between two. */
    GATHER_NANOSECONDS = 1000 * 1000,
    /* An idle thread ends after this long, so that it cannot keep the process alive. */
    IDLE_NANOSECONDS = 200 * 1000 * 1000,
    NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000,
};

/* Guards the list and each heap's `waiting`. No get, set or removal takes it, and it is never held
 * across a grace period, so fork can take it whoever runs liburcu's hooks. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, heap) heaps;

static atomic_word running; /* whoever sets it starts the thread, or is the thread */
static sem_t work;

/* Takes what each heap has retired, and says whether there was anything. */
static bool gather(void)
{
    bool found = false;
    struct heap *heap;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(heap, &heaps, link) {
        /* The flag falls first: a block that the take misses raises it again. */
        if (exchange(&heap->has_retired, false) || heap->in_progress)
            heap->in_progress = assoc_heap_gather(heap);
        found |= heap->in_progress;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static void expire_gathered(void)
{
    struct heap *heap;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(heap, &heaps, link) {
        if (heap->in_progress)
            assoc_heap_expire(heap);
    }
    pthread_mutex_unlock(&lock);
}

static bool any_retired(void)
{
    bool found = false;
    struct heap *heap;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(heap, &heaps, link)
        found |= load(&heap->has_retired) != 0;
    pthread_mutex_unlock(&lock);
    return found;
}

static bool await_work(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += IDLE_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS_PER_SECOND;
    deadline.tv_nsec %= NANOSECONDS_PER_SECOND;
    return sem_clockwait(&work, CLOCK_MONOTONIC, &deadline) == 0;
}

static void *run(void *unused)
{
    pthread_setname_np(pthread_self(), "assoc-reclaimer");
    do {
        do {
            while (gather()) {
                assoc_grace_wait();
                expire_gathered();
                nanosleep(&(struct timespec){.tv_nsec = GATHER_NANOSECONDS}, NULL);
            }
        } while (await_work());
        /* Against assoc_retire(): it sees that the thread has gone, or we see its flag. */
        exchange(&running, false);
    } while (any_retired() && !exchange(&running, true));
    return unused;
}

/* If the system refuses the thread, the next retirement asks again. */
static void start_thread(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL) == 0)
        pthread_detach(thread);
    else
        exchange(&running, false);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void assoc_retire(struct heap *heap, struct block *block)
{
    assoc_heap_retire(heap, block);
    if (heap->manual)
        return;
    if (!load(&heap->has_retired) && !exchange(&heap->has_retired, true))
        sem_post(&work);
    if (!load(&running) && !exchange(&running, true))
        start_thread();
}

bool assoc_reclaim(struct heap *heap)
{
    /* Taking over what the thread has gathered spares us waiting for the thread. */
    if (!heap->manual)
        pthread_mutex_lock(&lock);
    struct block *list = assoc_heap_take_all(heap);
    if (!heap->manual)
        pthread_mutex_unlock(&lock);
    assoc_grace_wait();
    assoc_heap_free_list(heap, list);
    return list != NULL;
}

void assoc_reclaimer_add(struct heap *heap)
{
    if (heap->manual)
        return;
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&heaps, heap, link);
    pthread_mutex_unlock(&lock);
}

void assoc_reclaimer_remove(struct heap *heap)
{
    if (heap->manual)
        return;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(heap, link);
    pthread_mutex_unlock(&lock);
}

/* A child that was forked during the start runs it again, but has inherited the handlers. */
static bool inherited;

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

/* The child's first retirement starts a thread, which picks up where the parent's was. */
static void after_fork_in_child(void)
{
    inherited = true;
    store_relaxed(&running, false);
    sem_init(&work, 0, 0);
    pthread_mutex_unlock(&lock);
}

bool assoc_reclaimer_start(void)
{
    sem_init(&work, 0, 0);
    return inherited || pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}
