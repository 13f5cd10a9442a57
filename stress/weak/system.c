#include "instrument.h"

#include "memory.h"
#include "system.h"

#include <errno.h>
#include <handoff/announce.h>
#include <memory/grace.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

static void (*exit_hook)(void *);

static struct world {
    enum phase phase;
    struct thread {
        unsigned stride; /* it offers to switch at one step in this many */
        unsigned depth, sections_ended;
        void *specific;
    } threads[MACHINE_ALL_THREADS];
    unsigned steps, spawned, posts;
    void *(*spawned_start)(void *);
    bool locked, refused;
    char grace_began, section_ended; /* only their addresses matter */
} world;

static struct thread *self(void)
{
    return &world.threads[machine_self()];
}

void system_enter(enum phase phase)
{
    if (phase == SETTING_UP)
        world = (struct world){0};
    world.phase = phase;
}

bool system_is_racing(void)
{
    return world.phase == RACING;
}

void system_begin_thread(void)
{
    *self() = (struct thread){.stride = 2u << 2 * machine_random(4)};
    assoc_own_announcement = NULL;
}

void system_end_thread(void)
{
    if (self()->specific)
        exit_hook(self()->specific);
    self()->specific = NULL;
}

static void give_way(void)
{
    struct announcement *own = assoc_own_announcement;
    machine_switch();
    assoc_own_announcement = own;
}

/* Threads that took turns evenly would never leave one stalled through another's whole rebuild. */
void system_step(void)
{
    world.steps++;
    if (system_is_racing() && machine_random(self()->stride) == 0) {
        unsigned nap = machine_random(2) ? machine_random(2u << machine_random(8)) : 0;
        unsigned wake = world.steps + nap;
        do
            give_way();
        while (world.steps++ < wake);
    }
}

/* Of any section and any grace period, either the section's end happens before the period's, or the
 * period's start happens before the section's. Sections are not ordered among themselves. */

bool assoc_grace_start(void)
{
    return true;
}

bool assoc_grace_leave_fork_to_host(void)
{
    return false;
}

void assoc_grace_enter(void)
{
    if (self()->depth++ == 0)
        machine_acquire(&world.grace_began);
}

void assoc_grace_leave(void)
{
    if (--self()->depth == 0) {
        machine_release(&world.section_ended);
        self()->sections_ended++;
    }
}

void assoc_grace_wait(void)
{
    machine_release(&world.grace_began);
    const struct world before = world;
    for (unsigned i = 0; i < MACHINE_ALL_THREADS; i++)
        while (before.threads[i].depth &&
               before.threads[i].sections_ended == world.threads[i].sections_ended)
            give_way();
    machine_acquire(&world.section_ended);
}

/* instrument.h has renamed all that follows. */

void *aligned_alloc(size_t alignment, size_t size)
{
    return memory_allocate(NULL, size, alignment);
}

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *))
{
    *key = 0;
    exit_hook = destructor;
    return 0;
}

int pthread_setspecific(pthread_key_t key, const void *value)
{
    (void)key;
    self()->specific = (void *)value;
    return 0;
}

static void *run_spawned(void *unused)
{
    system_begin_thread();
    return world.spawned_start(unused);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    (void)thread, (void)attributes, (void)argument;
    world.refused = world.phase == TEARING_DOWN || world.spawned == MACHINE_SPAWNED;
    if (world.refused)
        return EAGAIN;
    world.spawned++;
    world.spawned_start = start;
    machine_spawn(run_spawned);
    return 0;
}

bool system_refused_a_thread(void)
{
    return world.refused;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    system_step();
    while (world.locked)
        give_way();
    world.locked = true;
    machine_acquire(mutex);
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    machine_release(mutex);
    world.locked = false;
    return 0;
}

int sem_post(sem_t *semaphore)
{
    system_step();
    machine_release(semaphore);
    world.posts++;
    return 0;
}

/* With nothing posted, the time is up. */
int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    (void)clock, (void)deadline;
    system_step();
    if (world.posts == 0)
        return -1;
    world.posts--;
    machine_acquire(semaphore);
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *left)
{
    (void)duration, (void)left;
    return 0;
}

int pthread_detach(pthread_t thread)
{
    (void)thread;
    return 0;
}

/* It only chooses a bin of retired blocks, so some share one and some do not. */
pthread_t pthread_self(void)
{
    return machine_random(2);
}

int pthread_setname_np(pthread_t thread, const char *name)
{
    (void)thread, (void)name;
    return 0;
}
