#include "system.h"

#include "memory.h"

#include <compiler.h>
#include <runtime/call.h>

static struct world {
    enum phase phase;
    unsigned strides[MACHINE_ALL_THREADS]; /* a thread offers to switch at one step in this many */
    unsigned steps, spawned;
    void *(*spawned_start)(void *), *spawned_argument;
} world;

static void report(const char *complaint, const char *file, int line)
{
    machine_fail(complaint, &(struct place){"a check", file, (unsigned)line});
}

void system_enter(enum phase phase)
{
    if (phase == SETTING_UP) {
        check_report = report;
        world = (struct world){0};
        fake_reset(machine_random(1U << MACHINE_ALL_THREADS));
    }
    world.phase = phase;
}

bool system_is_racing(void)
{
    return world.phase == RACING;
}

void system_begin_thread(void)
{
    world.strides[scheduler_self()] = 2U << 2 * machine_random(4);
    fake_new_thread();
}

void scheduler_block(void)
{
    struct call *own = here.call;
    here.call = NULL;
    fake_save_locals(scheduler_self());
    machine_switch();
    here.call = own;
    fake_load_locals(scheduler_self());
}

/* Threads that took turns evenly would never leave one stalled through another's whole rebuild. */
void scheduler_offer_switch(void)
{
    world.steps++;
    if (system_is_racing() && machine_random(world.strides[scheduler_self()]) == 0) {
        unsigned nap = machine_random(2) ? machine_random(2U << machine_random(8)) : 0;
        unsigned wake = world.steps + nap;
        do
            scheduler_block();
        while (world.steps++ < wake);
    }
}

static void *run_spawned(void *unused)
{
    (void)unused;
    system_begin_thread();
    return world.spawned_start(world.spawned_argument);
}

bool scheduler_spawn(void *(*start)(void *), void *argument)
{
    if (world.phase == TEARING_DOWN || world.spawned == MACHINE_SPAWNED || machine_random(8) == 0)
        return false;
    world.spawned++;
    world.spawned_start = start;
    world.spawned_argument = argument;
    machine_spawn(run_spawned);
    return true;
}

void *scheduler_allocate(size_t size)
{
    return host_allocate(NULL, size, CACHE_LINE);
}

/* A blocked thread polls, progress is the explorer's to check, and Relacy keeps its own trace. */

void scheduler_wake(unsigned thread)
{
    (void)thread;
}

bool scheduler_may_wait(void)
{
    return true;
}

void scheduler_drop_others(void)
{
    FAIL("Relacy has no fork");
}

void scheduler_note(const char *text)
{
    (void)text;
}
