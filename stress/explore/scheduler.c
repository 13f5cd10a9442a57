#include "scheduler.h"

#include "fiber.h"
#include "trace.h"

#include <runtime/call.h>

enum { PATIENCE = 4 };

static const char *const names[ACTORS] = {"T0", "T1", "T2", "T3 (host)", "T4 (reclaimer)"};
static struct fiber fibers[ACTORS];
static uint8_t choices[MAX_CHOICES];
static unsigned longest_call;

/* Between runs every fiber rests at the end of its body, so no stack has to be rewound. */
static REWOUND struct {
    struct {
        unsigned steps, pauses; /* in this call */
        bool stepped;           /* the next step has been chosen already */
        bool refused_memory;
    } threads[ACTORS];
    unsigned self;
    unsigned chosen;                          /* by the strategy, last time */
    unsigned runnable, unfinished, allocated; /* a bit for each thread */
    bool others_stopped, reclaimer_races, reclaimer_alive;
    size_t choice_count;
    chooser *choose;
    void (*body)(void);
    void *(*reclaimer)(void *); /* yet to start: it waits for the one that is exiting */
    void *reclaimer_argument;
} run = {.self = HOST, .runnable = 1U << HOST};

static unsigned consult(unsigned runnable, enum step step)
{
    CHECK(run.choice_count < MAX_CHOICES, "the threads never finish");
    unsigned current = runnable >> run.chosen & 1 ? run.chosen : NOBODY;
    run.chosen = run.choose(&(struct choice){run.choice_count, runnable, current, step});
    choices[run.choice_count++] = (uint8_t)run.chosen;
    return run.chosen;
}

static unsigned pick(enum step step)
{
    bool racing = run.unfinished && !run.others_stopped;
    if (run.runnable >> RECLAIMER && !(racing && run.reclaimer_races))
        return RECLAIMER;
    CHECK(run.runnable, "deadlock: every thread waits");
    if (racing)
        return consult(run.runnable, step);
    return run.others_stopped ? run.chosen : HOST;
}

static void switch_to(unsigned next)
{
    unsigned self = run.self;
    if (next == self)
        return;
    fake_save_locals(self);
    fake_load_locals(next);
    run.self = next;
    trace_thread = names[next];
    struct call *own = here.call;
    here.call = NULL;
    fiber_switch(&fibers[self], &fibers[next]);
    here.call = own;
}

void scheduler_count_step(void)
{
    unsigned steps = ++run.threads[run.self].steps;
    CHECK(steps <= STEP_BOUND, "not lock-free: %s has taken %d steps in one call", trace_thread,
          STEP_BOUND);
    if (run.self < HOST && steps > longest_call)
        longest_call = steps;
}

void scheduler_step(enum step step)
{
    scheduler_count_step();
    if (run.threads[run.self].stepped)
        run.threads[run.self].stepped = false;
    else
        switch_to(pick(step));
}

void scheduler_offer_switch(void)
{
    scheduler_step(STEP_OTHER);
}

void scheduler_yield(void)
{
    run.threads[run.self].stepped = false;
    run.chosen = HOST; /* which is not runnable in a race, so nobody is preempted */
    scheduler_step(STEP_OTHER);
}

/* Every step is sequentially consistent here. */
void scheduler_release(const void *address)
{
    (void)address;
}

void scheduler_acquire(const void *address)
{
    (void)address;
}

bool scheduler_keeps_fence(void)
{
    return true;
}

void scheduler_note(const char *text)
{
    TRACE(text);
}

void scheduler_begin_call(void)
{
    run.threads[run.self].steps = run.threads[run.self].pauses = 0;
    run.threads[run.self].refused_memory = false;
    run.allocated &= ~(1U << run.self);
    scheduler_step(STEP_OTHER);
    run.threads[run.self].stepped = true;
}

void scheduler_note_allocation(bool succeeded)
{
    run.allocated |= (unsigned)succeeded << run.self;
    run.threads[run.self].refused_memory |= !succeeded;
}

void scheduler_pause(void)
{
    unsigned self = run.self, holders = run.allocated & run.runnable & ~(1U << self);
    scheduler_count_step();
    if (!holders || !run.threads[self].refused_memory || ++run.threads[self].pauses % PATIENCE)
        return;
    unsigned later = holders >> self << self;
    switch_to(consult(1U << __builtin_ctz(later ? later : holders), STEP_OTHER));
}

void scheduler_block(void)
{
    run.runnable &= ~(1U << run.self);
    switch_to(pick(STEP_OTHER));
}

void scheduler_wake(unsigned thread)
{
    run.runnable |= 1U << thread;
}

void scheduler_stop_others(bool stop)
{
    run.others_stopped = stop && run.self != HOST;
}

static void run_thread(void)
{
    run.threads[run.self].stepped = true;
    run.body();
    run.unfinished &= ~(1U << run.self);
    if (!run.unfinished)
        scheduler_wake(HOST);
    scheduler_block();
}

static void run_reclaimer(void)
{
    while (run.reclaimer) {
        void *(*body)(void *) = run.reclaimer;
        run.reclaimer = NULL;
        run.threads[RECLAIMER].steps = 0;
        body(run.reclaimer_argument);
    }
    run.reclaimer_alive = false;
    scheduler_block();
}

bool scheduler_spawn(void *(*body)(void *), void *argument)
{
    CHECK(!run.reclaimer, "M1: a second background thread is started");
    run.reclaimer = body;
    run.reclaimer_argument = argument;
    if (!run.reclaimer_alive)
        scheduler_wake(RECLAIMER);
    run.reclaimer_alive = true;
    return true;
}

void scheduler_drop_others(void)
{
    for (unsigned thread = 0; thread < ACTORS; thread++)
        if (thread != run.self && thread != HOST)
            fiber_abandon(&fibers[thread]);
    run.runnable &= 1U << run.self;
    run.unfinished &= 1U << run.self;
    run.reclaimer = NULL;
    run.reclaimer_alive = false;
}

void scheduler_race_reclaimer(void)
{
    run.reclaimer_races = true;
}

void scheduler_race(unsigned count, void (*body)(void), chooser *choose)
{
    run.body = body;
    run.choose = choose;
    run.chosen = HOST;
    run.choice_count = 0;
    run.unfinished = (1U << count) - 1;
    run.runnable |= run.unfinished;
    scheduler_block();
}

void scheduler_init(void)
{
    trace_thread = names[HOST];
    fake_reset(1U << 2); /* two threads race on one bin, and the third has another */
    for (unsigned thread = 0; thread < MAX_THREADS; thread++)
        fiber_create(&fibers[thread], run_thread);
    fiber_create(&fibers[RECLAIMER], run_reclaimer);
}

unsigned scheduler_self(void)
{
    return run.self;
}

unsigned scheduler_longest_call(void)
{
    return longest_call;
}

void scheduler_print_schedule(FILE *out)
{
    for (size_t from = 0, to = 0; from < run.choice_count; from = to) {
        while (to < run.choice_count && choices[to] == choices[from])
            to++;
        fprintf(out, "%s%ux%zu", from ? " " : "", choices[from], to - from);
    }
}
