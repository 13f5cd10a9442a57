#include "redirect.h"

#include "check.h"
#include "system.h"

#include <errno.h>
#include <memory/grace.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum { LOCAL_BYTES = 128, COUNTERS = 8 };

extern char __start_thread_locals[], __stop_thread_locals[];
#define LOCALS_SIZE ((size_t)(__stop_thread_locals - __start_thread_locals))

static char initial_locals[LOCAL_BYTES];
static void (*destructor)(void *);

static struct world {
    struct thread {
        char locals[LOCAL_BYTES];
        void *specific;
        const void *wanted; /* the mutex that it waits for */
        unsigned depth;     /* of its sections */
        unsigned awaited;   /* a bit for each thread whose section holds up its grace period */
    } threads[FAKE_THREADS];
    struct counter {
        const void *address;
        unsigned count; /* a mutex's holders, or a semaphore's posts */
    } counters[COUNTERS];
    unsigned apart;
    char grace_began, section_ended; /* only their addresses matter */
} world;

static struct thread *self(void)
{
    return &world.threads[scheduler_self()];
}

/* Threads. */

__attribute__((constructor)) static void keep_initial_locals(void)
{
    CHECK(LOCALS_SIZE <= LOCAL_BYTES, "too many thread-local variables");
    memcpy(initial_locals, __start_thread_locals, LOCALS_SIZE);
}

void fake_reset(unsigned apart)
{
    world = (struct world){.apart = apart};
    for (unsigned thread = 0; thread < FAKE_THREADS; thread++)
        memcpy(world.threads[thread].locals, initial_locals, LOCALS_SIZE);
}

void fake_save_locals(unsigned thread)
{
    memcpy(world.threads[thread].locals, __start_thread_locals, LOCALS_SIZE);
}

void fake_load_locals(unsigned thread)
{
    memcpy(__start_thread_locals, world.threads[thread].locals, LOCALS_SIZE);
}

void fake_new_thread(void)
{
    self()->specific = NULL;
    memcpy(__start_thread_locals, initial_locals, LOCALS_SIZE);
}

void fake_exit_thread(void)
{
    if (self()->specific)
        destructor(self()->specific);
    fake_new_thread();
}

int pthread_key_create(pthread_key_t *key, void (*on_exit)(void *))
{
    CHECK(!destructor, "the fake system has one thread-specific key");
    *key = 0;
    destructor = on_exit;
    return 0;
}

int pthread_setspecific(pthread_key_t key, const void *value)
{
    (void)key;
    self()->specific = (void *)value;
    return 0;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    (void)attributes;
    *thread = 0;
    scheduler_note("start the reclaimer");
    return scheduler_spawn(start, argument) ? 0 : EAGAIN;
}

pthread_t pthread_self(void)
{
    return world.apart >> scheduler_self() & 1;
}

/* Mutexes and semaphores. */

static unsigned *count_of(const void *address)
{
    struct counter *counter = world.counters;
    while (counter->address && counter->address != address)
        CHECK(++counter < world.counters + COUNTERS, "too many mutexes and semaphores");
    counter->address = address;
    return &counter->count;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    CHECK(scheduler_may_wait(), "C2: a lock-free call takes a lock");
    scheduler_offer_switch();
    for (self()->wanted = mutex; *count_of(mutex); scheduler_block())
        scheduler_note("wait for a lock");
    self()->wanted = NULL;
    *count_of(mutex) = 1;
    scheduler_acquire(mutex);
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    scheduler_release(mutex);
    *count_of(mutex) = 0;
    for (unsigned thread = 0; thread < FAKE_THREADS; thread++)
        if (world.threads[thread].wanted == mutex)
            scheduler_wake(thread);
    return 0;
}

int sem_post(sem_t *semaphore)
{
    scheduler_offer_switch();
    scheduler_release(semaphore);
    ++*count_of(semaphore);
    return 0;
}

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    (void)clock, (void)deadline;
    scheduler_offer_switch();
    if (!*count_of(semaphore)) {
        errno = ETIMEDOUT;
        return -1;
    }
    --*count_of(semaphore);
    scheduler_acquire(semaphore);
    return 0;
}

/* Grace periods. Of any section and any period, either the section's end happens before the
 * period's, or the period's start happens before the section's. Sections are not ordered among
 * themselves. A period ends at the very step at which the last section that it waits for does. */

bool fake_in_section(void)
{
    return self()->depth;
}

void assoc_grace_enter(void)
{
    if (self()->depth++)
        return;
    scheduler_note("enter a section");
    scheduler_acquire(&world.grace_began);
}

/* The switch comes after, so that a plain read beyond the section can meet freed memory. */
void assoc_grace_leave(void)
{
    CHECK(self()->depth, "a section is left that was never entered");
    if (--self()->depth)
        return;
    scheduler_note("leave the section");
    scheduler_release(&world.section_ended);
    unsigned own = 1U << scheduler_self();
    for (unsigned waiter = 0; waiter < FAKE_THREADS; waiter++) {
        if (world.threads[waiter].awaited == own)
            scheduler_wake(waiter);
        world.threads[waiter].awaited &= ~own;
    }
    scheduler_offer_switch();
}

void assoc_grace_wait(void)
{
    CHECK(scheduler_may_wait() && !self()->depth,
          "C2: a grace period is awaited where none may be");
    scheduler_offer_switch();
    scheduler_note("a grace period begins");
    scheduler_release(&world.grace_began);
    for (unsigned reader = 0; reader < FAKE_THREADS; reader++)
        self()->awaited |= (unsigned)(world.threads[reader].depth != 0) << reader;
    while (self()->awaited)
        scheduler_block();
    scheduler_acquire(&world.section_ended);
    scheduler_note("the grace period ends");
}

bool assoc_grace_start(void)
{
    return true;
}

bool assoc_grace_leave_fork_to_host(void)
{
    return true;
}

/* The rest. */

void *aligned_alloc(size_t alignment, size_t size)
{
    (void)alignment;
    return scheduler_allocate(size);
}

static int succeed(void)
{
    return 0;
}

/* Under a name of its own, since the headers have declared the real one with its parameters. */
#define SUCCEEDS(name)                                                                             \
    int succeeding_##name(void) __asm__("fake_" #name) __attribute__((alias("succeed")))
SUCCEEDS(nanosleep);
SUCCEEDS(pthread_atfork);
SUCCEEDS(pthread_detach);
SUCCEEDS(pthread_setname_np);
SUCCEEDS(pthread_sigmask);
