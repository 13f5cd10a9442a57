#include "redirect.h"

#include "check.h"
#include "system.h"

#include <memory/grace.h>
#include <memory/locks.h>
#include <memory/membarrier.h>
#include <memory/os.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LOCAL_BYTES = 128, LONG_MICROSECONDS = 100 * 1000 };

extern char __start_thread_locals[], __stop_thread_locals[];
#define LOCALS_SIZE ((size_t)(__stop_thread_locals - __start_thread_locals))

static char initial_locals[LOCAL_BYTES];
static void (*destructor)(void *);
static void (*in_child)(void);

static struct world {
    struct thread {
        char locals[LOCAL_BYTES];
        void *specific;
        const void *wanted; /* what it sleeps on */
        unsigned depth;     /* of its sections */
        unsigned awaited;   /* a bit for each thread whose section holds up its grace period */
    } threads[FAKE_THREADS], spare;
    struct spawned {
        void *(*body)(void *);
        unsigned started, ended;
        bool forbidden, was_refused;
    } spawned;
    unsigned brief_heaps_begun, brief_heaps_ended;
    bool locked[LOCKS];
    unsigned apart, membarriers, membarriers_by[FAKE_THREADS];
    bool membarrier_refused;
    char grace_began, section_ended, fence_began, fence_passed; /* only their addresses matter */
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
    world.spare = world.threads[0];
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

void fake_hop(void)
{
    scheduler_acquire(&world.spare);
    fake_save_locals(scheduler_self());
    struct thread left = *self();
    *self() = world.spare;
    world.spare = left;
    fake_load_locals(scheduler_self());
    scheduler_release(&world.spare);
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

size_t assoc_os_thread_number(void)
{
    return world.apart >> scheduler_self() & 1;
}

static void sleep_on(const void *address)
{
    for (self()->wanted = address; self()->wanted;)
        scheduler_block();
}

static void wake_all(const void *address)
{
    for (unsigned thread = 0; thread < FAKE_THREADS; thread++) {
        if (world.threads[thread].wanted == address) {
            world.threads[thread].wanted = NULL;
            scheduler_wake(thread);
        }
    }
}

/* The library's thread. */

static void *run_spawned(void *unused)
{
    world.spawned.body(NULL);
    world.spawned.ended++;
    wake_all(&world.spawned);
    return unused;
}

bool assoc_os_spawn(void *(*body)(void *))
{
    CHECK(world.spawned.ended == world.spawned.started, "M1: two threads of the library's at once");
    world.spawned.body = body;
    bool started = !world.spawned.forbidden && scheduler_spawn(run_spawned, NULL);
    scheduler_note(started ? "start the reclaimer" : "the reclaimer is refused");
    world.spawned.started += started;
    world.spawned.was_refused |= !started;
    return started;
}

void fake_refuse_threads(void)
{
    world.spawned.forbidden = true;
}

bool fake_refused_a_thread(void)
{
    return world.spawned.was_refused;
}

uintptr_t assoc_os_farewell(void)
{
    return (uintptr_t)world.spawned.started << 32;
}

void assoc_os_await_exit(uintptr_t farewell)
{
    while (world.spawned.ended < farewell >> 32)
        sleep_on(&world.spawned);
}

void fake_begin_brief_heap(void)
{
    world.brief_heaps_begun++;
}

void fake_end_brief_heap(void)
{
    CHECK(++world.brief_heaps_ended < world.brief_heaps_begun ||
              world.spawned.ended == world.spawned.started,
          "M1: the thread outlives the last store");
}

/* Locks and futexes. */

/* C2 excepts a caller that has to stand in for the thread. */
static bool may_wait(void)
{
    return scheduler_may_wait() || world.spawned.was_refused;
}

void assoc_lock(enum lock lock)
{
    CHECK(may_wait(), "C2: a lock-free call takes a lock");
    scheduler_offer_switch();
    while (world.locked[lock]) {
        scheduler_note("wait for a lock");
        sleep_on(&world.locked[lock]);
    }
    world.locked[lock] = true;
    scheduler_acquire(&world.locked[lock]);
}

void assoc_unlock(enum lock lock)
{
    scheduler_release(&world.locked[lock]);
    world.locked[lock] = false;
    wake_all(&world.locked[lock]);
}

void assoc_os_wait(atomic_word *word, uintptr_t seen, long microseconds)
{
    if (microseconds != FOREVER && (microseconds < LONG_MICROSECONDS || !world.brief_heaps_begun))
        return;
    CHECK(scheduler_may_wait(), "C2: a lock-free call sleeps");
    /* The kernel looks at the word and queues the thread in one step. An update reads the latest.
     */
    if (assoc_checked_atomic(ATOMIC_OR, word, 0, 0, memory_order_relaxed) == seen) {
        scheduler_note("sleep on a futex");
        sleep_on(word);
    }
}

void assoc_os_wake(atomic_word *word)
{
    wake_all(word);
}

/* Fork. */

void assoc_fork_on_child(void (*forget)(void))
{
    in_child = forget;
}

void fake_fork(void)
{
    for (enum lock lock = 0; lock < LOCKS; lock++)
        assoc_lock(lock);
    scheduler_note("the other threads vanish");
    scheduler_drop_others();
    struct thread forker = *self();
    bool no_thread = world.spawned.forbidden, no_membarrier = world.membarrier_refused;
    fake_reset(world.apart);
    *self() = forker;
    world.spawned.forbidden = no_thread;
    world.membarrier_refused = no_membarrier;
    in_child();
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
    CHECK(may_wait() && !self()->depth, "C2: a grace period is awaited where none may be");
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

bool assoc_grace_in_section(void)
{
    return fake_in_section();
}

bool assoc_start_once(bool (*start)(void));
bool assoc_start_once(bool (*start)(void))
{
    static bool started;
    return started || (started = start());
}

bool assoc_grace_leave_fork_to_host(void)
{
    return true;
}

/* Asymmetric fences. Of any light fence and any membarrier, one happens before the other. Light
 * fences are not ordered among themselves. */

void fake_light_fence(void)
{
    scheduler_release(&world.fence_passed);
    scheduler_acquire(&world.fence_began);
}

bool assoc_membarrier_works(void)
{
    return !world.membarrier_refused;
}

/* If the system refuses the real one, that waits instead. So it is a fence either way. */
bool assoc_membarrier(void)
{
    scheduler_offer_switch();
    scheduler_note("membarrier");
    world.membarriers++;
    world.membarriers_by[scheduler_self()]++;
    if (scheduler_keeps_fence()) {
        scheduler_release(&world.fence_began);
        scheduler_acquire(&world.fence_passed);
    }
    return assoc_membarrier_works();
}

void fake_refuse_membarrier(void)
{
    world.membarrier_refused = true;
}

unsigned fake_membarriers(void)
{
    return world.membarriers;
}

unsigned fake_own_membarriers(void)
{
    return world.membarriers_by[scheduler_self()];
}

/* The rest. */

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    (void)address, (void)protection, (void)file, (void)offset;
    CHECK(flags & MAP_ANONYMOUS, "the fake system has no files");
    return memset(scheduler_allocate(size), 0, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    (void)alignment;
    return scheduler_allocate(size);
}

static int nothing(void)
{
    return 0;
}

/* Under a name of its own, since the headers have declared the real one with its parameters. */
#define DOES_NOTHING(name) int idle_##name(void) __asm__(#name) __attribute__((alias("nothing")))
DOES_NOTHING(assoc_fork_catch_up);
DOES_NOTHING(assoc_fork_resume);
DOES_NOTHING(assoc_fork_suspend);
DOES_NOTHING(assoc_grace_start);
DOES_NOTHING(assoc_os_disinherit);
DOES_NOTHING(assoc_pace_allocated);
DOES_NOTHING(assoc_pace_forget_parent);
DOES_NOTHING(assoc_pace_pause);
DOES_NOTHING(assoc_pace_retired);
