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

/* A heap that needs a round is pushed on `queue`, a lock-free stack that only passes heaps on. From
 * there it moves to `listed`, under LOCK_HEAPS, which it can leave in constant time. */
static atomic_word queue;
static struct heap *listed;
static uintptr_t queued = 1; /* what a queued heap's flag holds in this process */

/* Units retired since the last finished round began. It only sets the pace. */
static atomic_word backlog;
/* The units that this thread added while the backlog was large, and has yet to pause for. */
static _Thread_local size_t owed;

/* Tickets for assoc_reclaim()'s grace periods. A period has to begin after all that came before its
 * ticket. No scenario shows that, since the lock orders them too. */
static atomic_word asked;
/* The last ticket served. It only passes on the end of the period. */
static atomic_word done;

/* Changes after each round, and when the thread turns out absent. A waiter that misses a change
 * finds it in the kernel. */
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

static void enqueue(struct heap *heap)
{
    /* The update that lowers the flag will follow this exchange, and so see our block. */
    if (load(&heap->queued) == queued ||
        ACQ_REL_WOULD_DO(exchange(&heap->queued, queued)) == queued)
        return;
    /* Retries when another push or a take has finished. Only the whole stack leaves, so no ABA. */
    do
        heap->next_queued = (struct heap *)load_relaxed(&queue);
    while (!ACQ_REL_WOULD_DO(cas(&queue, (uintptr_t)heap->next_queued, (uintptr_t)heap)));
}

static void list_the_queued(void)
{
    struct heap *next = (struct heap *)ACQ_REL_WOULD_DO(exchange(&queue, 0));
    for (struct heap *heap; (heap = next);) {
        next = heap->next_queued;
        /* The flag falls before we look at the bins: a block that we miss queues the heap again. */
        exchange(&heap->queued, 0);
        if (heap->listed_at)
            continue;
        heap->next_listed = listed;
        if (listed)
            listed->listed_at = &heap->next_listed;
        heap->listed_at = &listed;
        listed = heap;
    }
}

static void unlist(struct heap *heap)
{
    *heap->listed_at = heap->next_listed;
    if (heap->next_listed)
        heap->next_listed->listed_at = heap->listed_at;
    heap->listed_at = NULL;
}

static bool gather(void)
{
    assoc_lock(LOCK_HEAPS);
    list_the_queued();
    for (struct heap *heap = listed; heap; heap = heap->next_listed)
        assoc_heap_gather(heap);
    bool any = listed;
    assoc_unlock(LOCK_HEAPS);
    return any;
}

static void expire(void)
{
    assoc_lock(LOCK_HEAPS);
    for (struct heap *heap = listed; heap; heap = heap->next_listed)
        if (!assoc_heap_expire(heap))
            unlist(heap);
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
            owed += units;
    }
    call_thread(false);
}

void assoc_reclaimer_keep_pace(struct heap *heap)
{
    if (LIKELY(!owed) || heap->manual)
        return;
    size_t debt = owed, units = load_relaxed(&backlog);
    owed = 0;
    if (units < ASSOC_BACKLOG_UNSERVED)
        return;
    if (load_relaxed(&state) == REFUSED && !assoc_grace_in_section()) {
        OUTSIDE_FORK;
        call_thread(true);
        /* A round leaves the freeing to the next, or to a later call. Neither may ever come. */
        if (units >= ASSOC_BACKLOG_LARGE)
            call_thread(true);
    } else if (assoc_pace_pause(units, &news)) {
        owed = debt - 1; /* a call pauses once, so a large table takes many to pay for */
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
        RELAXED_WOULD_DO(fetch_add(&heaps, 1)); /* only its removal is raced for */
}

static void withdraw(struct heap *heap)
{
    assoc_lock(LOCK_HEAPS);
    if (load_relaxed(&heap->queued) == queued)
        list_the_queued();
    if (heap->listed_at)
        unlist(heap);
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
void assoc_reclaimer_forget_parent(void)
{
    queued++;
    for (; listed; listed = listed->next_listed)
        listed->listed_at = NULL;
    store_relaxed(&queue, 0);
    store_relaxed(&backlog, 0);
    store_relaxed(&state, UNBORN);
    assoc_pace_forget_parent();
}
