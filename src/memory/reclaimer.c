/* The work goes in rounds: gather what the queued heaps have retired, wait for a grace period, and
 * let it expire. Rounds never overlap. They belong to whoever has moved `state` from an absent
 * value to CALLED, and then to the thread that it starts.
 *
 * No work is overlooked, because whoever brings some publishes it and then makes sure of CALLED,
 * while the thread leaves CALLED, then looks for work, and sleeps only if nobody has called since.
 */
#include "memory/reclaimer.h"

#include "memory/grace.h"
#include "memory/locks.h"

/* From this many units on, a caller that finds no thread does a round itself. */
#ifndef ASSOC_BACKLOG_UNSERVED
#define ASSOC_BACKLOG_UNSERVED 64
#endif

enum {
    /* A grace period interrupts every core, so blocks gather for this long between two. */
    GATHER_MICROSECONDS = 1000,
    /* An idle thread ends after this long, so that it cannot keep the process alive. */
    IDLE_MICROSECONDS = 200 * 1000,
};

/* The thread is present in the last three. One that has ended leaves its farewell here. */
enum { UNBORN, REFUSED, CALLED, BUSY, ASLEEP };
static atomic_word state;

static atomic_word heaps; /* how many there are, the manual ones aside */

/* A stack of the heaps that need a round. Every step on it is an update, so acq_rel would do. */
static atomic_word queue;
static struct heap *in_round; /* under LOCK_HEAPS, like every take from the queue */
static uintptr_t queued = 1;  /* what a queued heap's flag holds in this process */

/* Units retired since the last finished round began. It only sets the pace: relaxed would do. */
static atomic_word backlog;

/* Tickets for assoc_reclaim()'s grace periods. A period has to begin after all that came before its
 * ticket, which no scenario shows, since the lock orders them too. */
static atomic_word asked;
/* The last ticket served. It passes the end of the period on, for which acq_rel would do. */
static atomic_word done;

/* Changes after each round, and when the thread turns out absent. A waiter that misses a change
 * finds it in the kernel, so acq_rel would do. */
static atomic_word news;

static bool is_present(uintptr_t thread)
{
    return thread >= CALLED && thread <= ASLEEP;
}

static void spread_news(void)
{
    ACQ_REL_WOULD_DO(fetch_add(&news, 1));
    assoc_os_wake(&news);
}

static void push(struct heap *heap)
{
    /* Retries when another push, or a take, has finished. Only the whole stack leaves, so no ABA.
     */
    do
        heap->next_queued = (struct heap *)load_relaxed(&queue);
    while (!ACQ_REL_WOULD_DO(cas(&queue, (uintptr_t)heap->next_queued, (uintptr_t)heap)));
}

static void enqueue(struct heap *heap)
{
    if (load(&heap->queued) == queued)
        return;
    /* The next round's update of the flag will follow this one, so acq_rel would do. */
    if (ACQ_REL_WOULD_DO(exchange(&heap->queued, queued)) != queued)
        push(heap);
}

static bool gather(void)
{
    assoc_lock(LOCK_HEAPS);
    in_round = (struct heap *)ACQ_REL_WOULD_DO(exchange(&queue, 0));
    for (struct heap *heap = in_round; heap; heap = heap->next_in_round) {
        heap->next_in_round = heap->next_queued;
        /* The flag falls first: a block that the take misses queues the heap again. */
        exchange(&heap->queued, 0);
        assoc_heap_gather(heap);
    }
    bool any = in_round;
    assoc_unlock(LOCK_HEAPS);
    return any;
}

static void expire(void)
{
    assoc_lock(LOCK_HEAPS);
    for (; in_round; in_round = in_round->next_in_round)
        if (assoc_heap_expire(in_round))
            enqueue(in_round);
    assoc_unlock(LOCK_HEAPS);
}

/* Says whether there was anything to do. */
static bool do_round(void)
{
    uintptr_t units = RELAXED_WOULD_DO(load(&backlog)), ticket = ORDER_BY_ARGUMENT(load(&asked));
    bool needed = gather() || ticket != load_relaxed(&done);
    if (needed) {
        assoc_grace_wait();
        ACQ_REL_WOULD_DO(exchange(&done, ticket));
        expire();
    }
    RELAXED_WOULD_DO(fetch_add(&backlog, -units));
    spread_news();
    return needed;
}

static void *run(void *unused)
{
    assoc_os_disinherit();
    do {
        /* Acquires the callers' work, though no scenario shows it. */
        ORDER_BY_ARGUMENT(exchange(&state, BUSY));
        while (do_round())
            if (load_relaxed(&heaps))
                assoc_os_wait(&asked, load_relaxed(&done), GATHER_MICROSECONDS);
        /* Against dismiss(): it sees that we sleep, or we see that no heap is left. */
        if (cas(&state, BUSY, ASLEEP) && load(&heaps))
            assoc_os_wait(&state, ASLEEP, IDLE_MICROSECONDS);
        /* The next thread inherits the rounds. The lock does that too, so no scenario shows it. */
    } while (!ORDER_BY_ARGUMENT(cas(&state, ASLEEP, assoc_os_farewell())));
    spread_news();
    return unused;
}

/* Has a round begin after this. Once the system has refused the thread, only a caller that may wait
 * asks again, and it stands in for the thread if need be. No scenario shows a need for these
 * orders: Relacy never lets an update of the queue overtake an earlier one of `state`. */
static void call_thread(bool may_wait)
{
    uintptr_t before = ORDER_BY_ARGUMENT(load(&state));
    if (before == CALLED || (before == REFUSED && !may_wait))
        return;
    assoc_fork_catch_up();
    before = ORDER_BY_ARGUMENT(exchange(&state, CALLED));
    if (before == ASLEEP)
        assoc_os_wake(&state);
    if (is_present(before))
        return;
    assoc_os_await_exit(before);
    if (assoc_os_spawn(run))
        return;
    if (may_wait)
        do_round();
    ORDER_BY_ARGUMENT(exchange(&state, REFUSED));
    spread_news();
}

void assoc_retire(struct heap *heap, struct block *block)
{
    size_t units = pace_units(block, block->size);
    assoc_heap_retire(heap, block);
    if (heap->manual)
        return;
    enqueue(heap);
    if (units) {
        size_t behind = RELAXED_WOULD_DO(fetch_add(&backlog, units)) + units;
        assoc_pace_retired(units, behind);
        if (behind >= ASSOC_BACKLOG_UNSERVED)
            RELAXED_WOULD_DO(fetch_add(&heap->bins[heap_own_bin()].owes, units));
    }
    call_thread(false);
}

void assoc_reclaimer_keep_pace(struct heap *heap)
{
    size_t units = load_relaxed(&backlog);
    if (LIKELY(units < ASSOC_BACKLOG_UNSERVED))
        return;
    atomic_word *owes = &heap->bins[heap_own_bin()].owes;
    size_t owed = load_relaxed(owes) ? RELAXED_WOULD_DO(exchange(owes, 0)) : 0;
    if (!owed)
        return;
    if (load_relaxed(&state) == REFUSED && !assoc_grace_in_section()) {
        OUTSIDE_FORK;
        call_thread(true);
        /* A round leaves the freeing to the next, or to a later call. Neither may ever come. */
        if (units >= ASSOC_BACKLOG_LARGE)
            call_thread(true);
    } else if (assoc_pace_pause(units, &news)) {
        RELAXED_WOULD_DO(fetch_add(
            owes, owed - 1)); /* a call pauses once, so a large table takes many to pay for */
    }
}

/* The thread waits in liburcu, and we for the thread, with our signals open. */
static void await_round(void)
{
    uintptr_t ticket = ORDER_BY_ARGUMENT(fetch_add(&asked, 1)) + 1;
    assoc_os_wake(&asked);
    for (uintptr_t seen;
         seen = ACQ_REL_WOULD_DO(load(&news)), ACQ_REL_WOULD_DO(load(&done)) < ticket;) {
        call_thread(true);
        assoc_os_wait(&news, seen, FOREVER);
    }
}

bool assoc_reclaim(struct heap *heap)
{
    OUTSIDE_FORK;
    /* Under the lock, we can take over what the thread has gathered. */
    if (!heap->manual)
        assoc_lock(LOCK_HEAPS);
    struct block *list = assoc_heap_take_all(heap);
    if (!heap->manual)
        assoc_unlock(LOCK_HEAPS);
    if (!list)
        return false;
    if (heap->manual)
        assoc_grace_wait();
    else
        await_round();
    assoc_heap_free_list(heap, list);
    return true;
}

void assoc_reclaimer_add(struct heap *heap)
{
    if (!heap->manual)
        /* Only its removal is raced for, so relaxed would do. */
        RELAXED_WOULD_DO(fetch_add(&heaps, 1));
}

static void withdraw(struct heap *heap)
{
    assoc_lock(LOCK_HEAPS);
    struct heap **link = &in_round;
    while (*link && *link != heap)
        link = &(*link)->next_in_round;
    if (*link)
        *link = heap->next_in_round;
    struct heap *next = load_relaxed(&heap->queued) == queued
                            ? (struct heap *)ACQ_REL_WOULD_DO(exchange(&queue, 0))
                            : NULL;
    for (struct heap *each; (each = next);) {
        next = each->next_queued;
        if (each != heap)
            push(each);
    }
    assoc_unlock(LOCK_HEAPS);
}

/* Returns when the thread has gone, or a new heap has a use for it. */
static void dismiss(void)
{
    if (cas(&state, ASLEEP, CALLED))
        assoc_os_wake(&state);
    for (uintptr_t seen; seen = ACQ_REL_WOULD_DO(load(&news)), !load_relaxed(&heaps);) {
        uintptr_t thread = load_relaxed(&state);
        if (!is_present(thread)) {
            assoc_os_await_exit(thread);
            return;
        }
        assoc_os_wake(&asked);
        assoc_os_wait(&news, seen, FOREVER);
    }
}

void assoc_reclaimer_remove(struct heap *heap)
{
    if (heap->manual)
        return;
    OUTSIDE_FORK;
    withdraw(heap);
    if (fetch_add(&heaps, (uintptr_t)-1) == 1)
        dismiss();
}

/* A thread that the fork left behind may have raised a heap's flag and not pushed the heap, so a
 * child voids all the flags. What a heap had retired goes with its next block. */
static void forget_parent(void)
{
    queued++;
    in_round = NULL;
    store_relaxed(&queue, 0);
    store_relaxed(&backlog, 0);
    store_relaxed(&state, UNBORN);
    assoc_pace_forget_parent();
}

bool assoc_reclaimer_start(void)
{
    assoc_os_start();
    assoc_fork_on_child(forget_parent);
    return true;
}
