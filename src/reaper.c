/* Disposes of owners for a host that is told of no death. A client of the public calls: it keeps a
 * counted record of each owner in a store of its own, and new owners pay for sweeping that.
 *
 * The host's reference, which keeps the owner's address from reuse, goes with the record's last
 * count. A sweep holds a count while it judges (G5). So any number of threads may dispose of one
 * dead owner at once, and none of them can meet the next object at that address (P2). Nothing is
 * claimed, so a thread that stops keeps only one address from reuse (P3). */
#include "memory/os.h"
#include "store.h"

#include <stdlib.h>

/* A round sweeps every part once, and one part for every ADDS_PER_PART new owners. It is over
 * after SLACK + owners / PACE of them, so that is about the most that can die unnoticed. */
enum {
    ADDS_PER_PART = 256,
    PACE = 3,
    SLACK = 2048,
    MOST_CHECKS = 8192, /* in one add; some ten times what a part holds */
};

struct assoc_reaper {
    assoc_store *store, *owners;
    assoc_reaper_config host;
    bool manual;
    char apart[CACHE_LINE]; /* an add of a known owner reads only what is above */
    atomic_word added, reaped;
    atomic_word paid;  /* the adds for which a part has been swept */
    atomic_word round; /* the number of parts in its upper half, and the next part in its lower */
};

struct owner {
    atomic_word count, reaped;
    void *ref;
    uintptr_t serial; /* how many were added before it */
};

/* The callbacks of the store of owners. An object's value there is a "copy" of the object. */

static void *owner_create(void *context, void *object)
{
    assoc_reaper *reaper = context;
    void *ref = reaper->host.weak_ref(reaper->host.context, object);
    if (!ref)
        return NULL;
    KEEP_ERRNO;
    struct owner *owner = malloc(sizeof *owner);
    if (owner)
        *owner = (struct owner){.count = {1}, .ref = ref, .serial = load(&reaper->added)};
    else
        reaper->host.weak_unref(reaper->host.context, ref);
    return owner;
}

static void *owner_retain(void *context, void *value)
{
    (void)context;
    fetch_add(&((struct owner *)value)->count, 1);
    return value;
}

static void owner_release(void *context, void *value)
{
    assoc_reaper *reaper = context;
    struct owner *owner = value;
    if (fetch_add(&owner->count, UINTPTR_MAX) > 1)
        return;
    void *ref = owner->ref;
    KEEP_ERRNO;
    free(owner);
    reaper->host.weak_unref(reaper->host.context, ref);
}

/* The reaper that this thread is reaping for. An add from one of its callbacks leaves its share of
 * the work to a later add, or the stack would grow with the number of the dead. */
static _Thread_local const assoc_reaper *reaping;

struct harvest {
    assoc_reaper *reaper;
    const assoc_reaper *outer;
    size_t checks_left;
    bool alive_too;
    size_t found;  /* the owners that it has disposed of */
    size_t reaped; /* those of them that no other harvest had found first */
};

#define HARVEST ON_EXIT(harvest_end) struct harvest

static struct harvest harvest_begin(assoc_reaper *reaper, size_t checks)
{
    struct harvest harvest = {reaper, reaping, .checks_left = checks};
    reaping = reaper;
    return harvest;
}

static void harvest_end(struct harvest *harvest)
{
    reaping = harvest->outer;
    fetch_add(&harvest->reaper->reaped, harvest->reaped);
}

static assoc_verdict judge(void *argument, void *object, const void *key, void *value,
                           assoc_policy policy)
{
    (void)key, (void)policy;
    struct harvest *harvest = argument;
    const assoc_reaper_config *host = &harvest->reaper->host;
    struct owner *owner = value;
    if (harvest->checks_left-- == 0)
        return ASSOC_STOP;
    if (!harvest->alive_too && !host->expired(host->context, owner->ref))
        return ASSOC_KEEP;
    /* `expired` may be a relaxed load. The exchange keeps the dispose from reading ahead of it. */
    harvest->reaped += !exchange(&owner->reaped, true);
    harvest->found++;
    assoc_dispose(harvest->reaper->store, object);
    return ASSOC_REMOVE;
}

/* Says whether it found any owner to dispose of. */
static bool sweep_all(struct harvest *harvest)
{
    harvest->found = 0;
    assoc_sweep(harvest->reaper->owners, 0, 1, judge, harvest);
    return harvest->found > 0;
}

static size_t count_owners(assoc_reaper *reaper)
{
    size_t reaped = load(&reaper->reaped), added = load(&reaper->added);
    return added > reaped ? added - reaped : 0;
}

static void sweep_next_part(assoc_reaper *reaper)
{
    uintptr_t seen, round;
    /* Retries when another add has taken that part. */
    do {
        round = seen = load(&reaper->round);
        if ((uint32_t)round == round >> 32)
            round = (SLACK + count_owners(reaper) / PACE) / ADDS_PER_PART << 32;
    } while (!cas(&reaper->round, seen, round + 1));
    HARVEST harvest = harvest_begin(reaper, MOST_CHECKS);
    assoc_sweep(reaper->owners, (uint32_t)round, round >> 32, judge, &harvest);
}

static OUT_OF_LINE assoc_status add_new(assoc_reaper *reaper, void *object)
{
    assoc_status status =
        assoc_get_or_set(reaper->owners, object, NULL, object, ASSOC_COPY_NONATOMIC, NULL);
    if (status != ASSOC_OK)
        return status == ASSOC_CONFLICT ? ASSOC_OK : ASSOC_NO_MEMORY;
    uintptr_t paid = load(&reaper->paid), due = paid + ADDS_PER_PART;
    if (fetch_add(&reaper->added, 1) >= due && reaping != reaper && cas(&reaper->paid, paid, due))
        sweep_next_part(reaper);
    return ASSOC_OK;
}

assoc_status assoc_reaper_add(assoc_reaper *reaper, void *object)
{
    if (!reaper || !object)
        return ASSOC_INVALID;
    return assoc_get(reaper->owners, object, NULL) ? ASSOC_OK : add_new(reaper, object);
}

/* In a chain, each owner's values keep the next alive. A sweep goes by hash, and so reaps only a
 * link or two. But a chain is mostly built from one end, so the order of adds reaps it whole. */

struct owner_list {
    size_t count, capacity;
    struct listed_owner {
        uintptr_t serial;
        void *object;
    } *owners;
};

static void free_list(struct owner_list *list)
{
    KEEP_ERRNO;
    free(list->owners);
}

static assoc_verdict note_owner(void *argument, void *object, const void *key, void *value,
                                assoc_policy policy)
{
    (void)key, (void)policy;
    struct owner_list *list = argument;
    if (list->count == list->capacity)
        return ASSOC_STOP;
    list->owners[list->count++] = (struct listed_owner){((struct owner *)value)->serial, object};
    return ASSOC_KEEP;
}

static int compare_serials(const void *a, const void *b)
{
    const struct listed_owner *left = a, *right = b;
    return (left->serial > right->serial) - (left->serial < right->serial);
}

static void list_owners(assoc_reaper *reaper, struct owner_list *list)
{
    KEEP_ERRNO;
    list->capacity = count_owners(reaper) + 1;
    list->owners = malloc(list->capacity * sizeof *list->owners);
    if (!list->owners)
        return;
    assoc_sweep(reaper->owners, 0, 1, note_owner, list);
    qsort(list->owners, list->count, sizeof *list->owners, compare_serials);
}

static bool judge_and_clear(void *argument, void *object, const void *key, void *value,
                            assoc_policy policy)
{
    struct harvest *harvest = argument;
    if (judge(harvest, object, key, value, policy) == ASSOC_REMOVE)
        assoc_compare_and_set(harvest->reaper->owners, object, key, value, NULL, policy);
    return true;
}

static void sweep_in_order(struct harvest *harvest)
{
    ON_EXIT(free_list) struct owner_list list = {0};
    list_owners(harvest->reaper, &list);
    for (size_t i = 0; i < list.count; i++)
        assoc_visit(harvest->reaper->owners, list.owners[i].object, judge_and_clear, harvest);
    for (size_t i = list.count; i-- > 0;)
        assoc_visit(harvest->reaper->owners, list.owners[i].object, judge_and_clear, harvest);
}

size_t assoc_reaper_run(assoc_reaper *reaper)
{
    if (!reaper)
        return 0;
    HARVEST harvest = harvest_begin(reaper, SIZE_MAX);
    /* The sort costs several sweeps, so it waits until 8 have not been enough, then 16, 32... */
    for (size_t sweeps = 1; sweep_all(&harvest); sweeps++)
        if (sweeps >= 8 && !(sweeps & (sweeps - 1)))
            sweep_in_order(&harvest);
    store_relaxed(&reaper->round, 0); /* the next round is sized for the owners that are left */
    if (reaper->manual)
        assoc_collect(reaper->owners);
    return harvest.reaped;
}

static bool is_valid(const assoc_reaper_config *config)
{
    return config_fits(config, config->size, sizeof *config) && config->weak_ref &&
           config->expired && config->weak_unref;
}

assoc_status assoc_reaper_create(assoc_store *store, const assoc_reaper_config *config,
                                 assoc_reaper **result)
{
    if (result)
        *result = NULL;
    if (!store || !config || !result || !is_valid(config))
        return ASSOC_INVALID;
    KEEP_ERRNO;
    assoc_reaper *reaper = malloc(sizeof *reaper);
    if (!reaper)
        return ASSOC_NO_MEMORY;
    /* The one look inside a store: a host that wants no thread must not get one from us. */
    uint64_t manual = store->host.flags & ASSOC_MANUAL_COLLECT;
    *reaper = (assoc_reaper){.store = store, .host = *config, .manual = manual};
    assoc_config owners = {.size = sizeof owners,
                           .context = reaper,
                           .retain = owner_retain,
                           .release = owner_release,
                           .copy = owner_create,
                           .flags = manual};
    assoc_status status = assoc_store_create(&owners, &reaper->owners);
    if (status == ASSOC_OK)
        *result = reaper;
    else
        free(reaper);
    return status;
}

static void dispose_of_all(assoc_reaper *reaper)
{
    HARVEST harvest = harvest_begin(reaper, SIZE_MAX);
    harvest.alive_too = true;
    /* Repeats since callbacks can add more behind the sweep. */
    while (sweep_all(&harvest))
        continue;
}

void assoc_reaper_destroy(assoc_reaper *reaper)
{
    if (!reaper)
        return;
    dispose_of_all(reaper);
    assoc_store_destroy(reaper->owners);
    KEEP_ERRNO;
    free(reaper);
}
