#include "handoff/hazard.h"

#include "memory/membarrier.h"

#include <stdio.h>
#include <stdlib.h>

struct strays assoc_strays;

/* The writers that are in assoc_hazards_share() (I22). One that was refused its membarrier, or
 * vanished in a fork, counts for good. */
static atomic_word sharers;

static void count_awake(struct thread *node, enum store_kind kind, uintptr_t change)
{
    for (; node; node = node->parent)
        fetch_add(&node->awake[kind], change);
}

/* The step comes before the look at `sharers`, so a writer that this misses finds it private. */
static void try_to_go_private(struct hazard *hazard)
{
    uintptr_t state = load_relaxed(&hazard->state);
    if ((state & HAZARD_FLAGS) == HAZARD_SHARED &&
        cas(&hazard->state, state, state - HAZARD_SHARED + HAZARD_SERIAL) && load(&sharers))
        RELAXED_WOULD_DO(fetch_or(&hazard->state, HAZARD_SHARED)); /* the CAS has released all */
}

struct thread *assoc_hazard_prepare(enum store_kind kind)
{
    struct thread **own = &assoc_own_thread;
    while (*own && !hazard_is_idle(&(*own)->hazards[kind]))
        own = &(*own)->deeper;
    if (!*own && !assoc_thread_adopt(own)) {
        fputs("libassoc: no memory for a thread's hazard pointer\n", stderr);
        abort();
    }
    struct hazard *hazard = &(*own)->hazards[kind];
    if (!hazard_is_idle(hazard)) /* a thread that has exited left a fiber parked in it */
        return assoc_hazard_prepare(kind);

    if (load_relaxed(&hazard->state) & HAZARD_ASLEEP) {
        count_awake(*own, kind, 1);
        /* Pairs with sleep_if_idle(), so that the count's fall follows this rise (I18). */
        ORDER_BY_ARGUMENT(fetch_add(&hazard->state, HAZARD_SERIAL - HAZARD_ASLEEP));
    }
    if (!hazard->gets_to_go) {
        /* A writer spares only its own first hazard pointer, so only that one may be private. */
        if (kind == ORDINARY_STORE && own == &assoc_own_thread && assoc_membarrier_works())
            try_to_go_private(hazard);
        hazard->times_private += hazard->times_private < UINT32_MAX;
        hazard->gets_to_go = ASSOC_PRIVATE_AFTER(hazard->times_private) + 1;
    }
    return *own;
}

/* The membarrier orders the first flag, and the second only passes on what that made visible. */
static void flag_private_readers(unsigned lanes, const struct thread *spared, uintptr_t flags)
{
    FOR_EACH_READER(each, lanes, ORDINARY_STORE) {
        atomic_word *state = &each->hazards[ORDINARY_STORE].state;
        if (each != spared && !(load(state) & HAZARD_FENCED))
            ACQ_REL_WOULD_DO(fetch_or(state, flags));
    }
}

void assoc_hazards_share(unsigned lanes, const struct thread *spared)
{
    fetch_add(&sharers, 1);
    flag_private_readers(lanes, spared, HAZARD_ASKED);
    bool refused = !assoc_membarrier();
    flag_private_readers(lanes, spared, HAZARD_SHARED);
    /* A reader that finds the count fallen also finds the flags. */
    if (!refused)
        ACQ_REL_WOULD_DO(fetch_add(&sharers, UINTPTR_MAX));
}

static void sleep_if_idle(struct thread *thread, enum store_kind kind, uintptr_t state)
{
    struct hazard *hazard = &thread->hazards[kind];
    /* The CAS acquires the rise that it undoes. */
    if ((state & HAZARD_FLAGS) == HAZARD_SHARED && hazard_is_idle(hazard) &&
        ORDER_BY_ARGUMENT(cas(&hazard->state, state, state | HAZARD_ASLEEP)))
        count_awake(thread, kind, UINTPTR_MAX);
}

void assoc_hazard_prune(struct thread *thread, enum store_kind kind)
{
    /* It acquires the post that raised the serial number, which must not be taken for idle. */
    uintptr_t state = ORDER_BY_ARGUMENT(load_acquire(&thread->hazards[kind].state));
    if (state == load_relaxed(&thread->last_seen[kind]))
        sleep_if_idle(thread, kind, state);
    else
        store_relaxed(&thread->last_seen[kind], state);
}

/* Its next thread starts afresh. */
void assoc_hazards_rest(struct thread *thread)
{
    for (enum store_kind kind = 0; kind < STORE_KINDS; kind++) {
        struct hazard *hazard = &thread->hazards[kind];
        if (!hazard_is_idle(hazard))
            continue;
        hazard->times_private = 0;
        hazard->gets_to_go = ASSOC_PRIVATE_AFTER(0);
        /* It releases the end of the last post (I21). A writer that misses it calls membarrier. */
        uintptr_t state = ACQ_REL_WOULD_DO(fetch_or(&hazard->state, HAZARD_SHARED));
        sleep_if_idle(thread, kind, state | HAZARD_SHARED);
    }
}
