#include "freezer.h"
#include "watch.h"

#include <semaphore.h>
#include <time.h>

enum order { WORK, FREEZE, LEAVE };

static struct worker {
    _Alignas(64) sem_t go; /* for an order, or to thaw */
    enum order order;
    atomic_bool busy;
    struct watch watch;
    _Atomic(void *) object; /* what its latest call is on */
    _Atomic(const void *) key;
    /* Shared only with its own signal handler. */
    volatile bool to_be_frozen;
    volatile long tables_before_call;
    unsigned callbacks_to_skip;
} workers[MAX_THREADS];
static _Thread_local struct worker *me;

/* Written by the main thread, before it gives the order that needs it. */
static struct {
    unsigned threads, steps;
    void (*call)(void *object, const void *key);
    void (*chore)(void);
    enum event where;
    struct team frozen;
} plan;

static sem_t settled; /* a post for each worker that has frozen or finished */
static atomic_ulong freezes, in_call, in_rebuild, rebuilds;

static void settle_and_wait(void)
{
    atomic_store(&me->busy, false);
    sem_post(&settled);
    while (sem_wait(&me->go) != 0)
        continue;
}

/* Runs as a signal handler too. The thread is then in its steps, so not using these semaphores. */
static void freeze(void)
{
    me->to_be_frozen = false;
    freezes++;
    in_call += here.call != NULL;
    in_rebuild += here.call && tally_mine(ON_ALLOCATE) > me->tables_before_call;
    settle_and_wait();
}

static void freeze_in_callback(enum event event, void *subject)
{
    (void)subject;
    if (me && me->to_be_frozen && event == plan.where && me->callbacks_to_skip-- == 0)
        freeze();
}

static void begin_call(void *object, const void *key)
{
    atomic_store_explicit(&me->object, object, memory_order_relaxed);
    atomic_store_explicit(&me->key, key, memory_order_relaxed);
    me->tables_before_call = tally_mine(ON_ALLOCATE);
}

static void call_on(void *object, const void *key)
{
    begin_call(object, key);
    plan.call(object, key);
}

/* Uses the very key that a frozen thread was on, or its object's other keys. */
static void harass(const struct worker *victim)
{
    void *object = atomic_load_explicit(&victim->object, memory_order_relaxed);
    const void *key = atomic_load_explicit(&victim->key, memory_order_relaxed);
    call_on(object, one_in(2) ? key : key_at(roll(FIELD_KEYS)));
}

static void step(void)
{
    unsigned choice = roll(4), victims = plan.frozen.end - plan.frozen.first;
    if (choice < 2) {
        unsigned claimed = field_claim();
        begin_call(field_object(claimed), key_at(0));
        field_work(claimed);
    } else if (choice == 2 && me->order == WORK && victims > 0) {
        harass(&workers[plan.frozen.first + roll(victims)]);
    } else {
        unsigned object = roll(WIDTHS);
        call_on(object_at(object), key_at(roll(width_of(object))));
    }
    atomic_fetch_add_explicit(&me->watch.steps, 1, memory_order_relaxed);
}

static void work_until_frozen(void)
{
    me->callbacks_to_skip = roll(8);
    me->to_be_frozen = true;
    if (plan.where == AT_ANY_INSTRUCTION)
        interrupt_after(10000 + roll(50000), freeze);
    while (me->to_be_frozen) {
        step();
        if (plan.chore && me->to_be_frozen)
            plan.chore();
    }
}

static void work_through_steps(void)
{
    long tables = tally_mine(ON_ALLOCATE);
    for (unsigned i = 0; i < plan.steps; i++)
        step();
    rebuilds += tally_mine(ON_ALLOCATE) - tables;
}

/* A thread's first call and first retaining get may lock (C4), so they come before any freeze. */
static void warm_up(void)
{
    void *object = object_at(FIELD_START + FIELD_OBJECTS + (size_t)(me - workers));
    call_set(object, key_at(0), 1, ASSOC_RETAIN);
    call_get_retained(object, key_at(0));
    call_dispose(object);
    begin_call(object_at(0), key_at(0));
}

static void obey(unsigned worker)
{
    me = &workers[worker];
    watch_me(&me->watch);
    warm_up();
    for (settle_and_wait(); me->order != LEAVE; settle_and_wait()) {
        if (me->order == FREEZE)
            work_until_frozen();
        else
            work_through_steps();
    }
}

static bool one_settles_within_period(void)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + WATCH_PERIOD_NANOSECONDS;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    return sem_clockwait(&settled, CLOCK_MONOTONIC, &until) == 0;
}

static void run(struct team team)
{
    for (unsigned i = team.first; i < team.end; i++) {
        atomic_store(&workers[i].busy, true);
        sem_post(&workers[i].go);
    }
    for (unsigned left = team.end - team.first; left > 0; left--)
        while (!one_settles_within_period())
            for (unsigned i = team.first; i < team.end; i++)
                if (atomic_load(&workers[i].busy))
                    watch_sample(&workers[i].watch);
}

static void give_order(struct team team, enum order order)
{
    for (unsigned i = team.first; i < team.end; i++)
        workers[i].order = order;
    run(team);
}

void freezer_open(const struct options *options, struct host_setup setup,
                  void (*call)(void *object, const void *key))
{
    setup.heap = lock_free_heap();
    setup.interlude = freeze_in_callback;
    host_open(setup);
    plan.threads = options->threads;
    plan.call = call;
    freezes = in_call = in_rebuild = rebuilds = 0;
    sem_init(&settled, 0, 0);
    for (unsigned i = 0; i < plan.threads; i++)
        sem_init(&workers[i].go, 0, 0);
    crew_start(options, obey);
    for (unsigned i = 0; i < plan.threads; i++)
        sem_wait(&settled);
}

void freezer_freeze(struct team team, enum event where, void (*chore)(void))
{
    plan.where = where;
    plan.chore = chore;
    plan.frozen = team;
    give_order(team, FREEZE);
}

void freezer_work(struct team team, unsigned steps)
{
    plan.steps = steps;
    give_order(team, WORK);
}

void freezer_thaw(struct team team)
{
    run(team);
}

struct freezer_counts freezer_counts(void)
{
    return (struct freezer_counts){freezes, in_call, in_rebuild, rebuilds};
}

void freezer_close(void)
{
    for (unsigned i = 0; i < plan.threads; i++) {
        workers[i].order = LEAVE;
        sem_post(&workers[i].go);
    }
    crew_join();
}
