/* The linearizability check: Wing and Gong's search, with Lowe's memory of dead ends.
 *
 * Linearizability is local, so each object is checked alone, or with its twin. The search extends
 * an order by any call that no unplaced call precedes, and backs up when the model refuses them
 * all. A dead end is remembered by a 64-bit digest; a collision could reject a good history, never
 * pass a bad one. */
#include "model.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT = 12 }; /* placed calls that a report shows */

/* A call in the circular list of those not yet placed, by time of invocation. */
struct node {
    const struct history_call *call;
    struct node *previous, *next;
    size_t releases;
    unsigned pair; /* the object, or its twin if that comes first */
};

/* A point in the order, and the step that is being tried from it. */
struct frame {
    struct model models[2];
    uint64_t placed; /* a digest of the steps before */
    struct node *tried;
    size_t releases; /* tried->releases before the step */
    bool finished;   /* the step unlinked `tried` */
};

struct search {
    struct node unplaced;
    struct frame *frames;
    size_t depth, frame_capacity, deepest;
    uint64_t *dead_ends;
    size_t dead_count, dead_capacity;
};

static void *must(void *memory)
{
    CHECK(memory, "no memory for the linearizability check");
    return memory;
}

static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * UINT64_C(0x9fb21c651e98df25);
    digest = (digest ^ digest >> 32) * UINT64_C(0x9fb21c651e98df25);
    return digest ^ digest >> 29;
}

static uint64_t digest_of(const struct frame *frame)
{
    uint64_t digest = frame->placed;
    for (const struct model *model = frame->models; model < frame->models + 2; model++) {
        digest = mix(digest, (uint64_t)model->vanished << 1 | model->noticed);
        for (unsigned key = 0; key < HISTORY_KEYS; key++) {
            struct model_entry entry = model->entries[key];
            if (entry.value)
                digest = mix(mix(digest, entry.value),
                             (entry.policy * HISTORY_KEYS + key) * 2 + entry.dead);
        }
    }
    return digest | 1;
}

static uint64_t *dead_end_slot(const struct search *search, uint64_t digest)
{
    size_t at = digest >> 1;
    for (;; at++) {
        uint64_t *slot = &search->dead_ends[at & (search->dead_capacity - 1)];
        if (!*slot || *slot == digest)
            return slot;
    }
}

static void add_dead_end(struct search *search, uint64_t digest)
{
    if (++search->dead_count * 2 > search->dead_capacity) {
        uint64_t *old = search->dead_ends;
        size_t old_capacity = search->dead_capacity;
        search->dead_capacity = old ? old_capacity * 4 : 64;
        search->dead_ends = must(calloc(search->dead_capacity, sizeof *old));
        for (size_t i = 0; old && i < old_capacity; i++)
            if (old[i])
                *dead_end_slot(search, old[i]) = old[i];
        free(old);
    }
    *dead_end_slot(search, digest) = digest;
}

/* Once a sweep's clear has taken its first step, the second has until the end of the sweep. */
static uint64_t return_of(const struct node *node)
{
    const struct history_call *call = node->call;
    return node->releases && call->sweep_returned ? call->sweep_returned : call->returned;
}

/* The earliest return of an unplaced call: nothing invoked after it can be placed yet. */
static uint64_t horizon_of(const struct search *search)
{
    uint64_t horizon = UINT64_MAX;
    for (const struct node *node = search->unplaced.next;
         node->call && node->call->invoked <= horizon; node = node->next)
        if (return_of(node) < horizon)
            horizon = return_of(node);
    return horizon;
}

static bool try_step(struct search *search, struct node *node, uint64_t horizon)
{
    struct frame *from = &search->frames[search->depth], *to = from + 1;
    size_t releases = node->releases;
    memcpy(to->models, from->models, sizeof to->models);
    bool second = node->call->object != node->pair;
    enum model_outcome outcome =
        model_step(&to->models[second], &to->models[!second], node->call, &releases);
    bool finished = outcome == MODEL_FINISHED;
    bool too_early = node->call->kind == CALL_DISPOSE && node->call->last_release > horizon;
    if (outcome == MODEL_REFUSED || (finished && too_early))
        return false;
    to->placed = from->placed ^ mix((uintptr_t)node, node->releases) ^
                 mix((uintptr_t)node, finished ? UINT64_MAX : releases);
    if (search->dead_ends && *dead_end_slot(search, digest_of(to)))
        return false;
    to->tried = &search->unplaced;
    from->tried = node;
    from->releases = node->releases;
    from->finished = finished;
    node->releases = releases;
    if (finished) {
        node->previous->next = node->next;
        node->next->previous = node->previous;
    }
    search->depth++;
    return true;
}

static bool advance(struct search *search)
{
    if (search->depth + 2 > search->frame_capacity) {
        search->frame_capacity *= 2;
        search->frames =
            must(realloc(search->frames, search->frame_capacity * sizeof *search->frames));
    }
    struct node *tried = search->frames[search->depth].tried;
    /* A read that fits here does no harm here, so if that led nowhere, nothing else will. */
    if (tried->call && model_only_reads(tried->call))
        return false;
    uint64_t horizon = horizon_of(search);
    for (struct node *node = tried->next; node->call && node->call->invoked <= horizon;
         node = node->next)
        if (try_step(search, node, horizon))
            return true;
    return false;
}

static void back_up(struct search *search)
{
    add_dead_end(search, digest_of(&search->frames[search->depth]));
    struct frame *frame = &search->frames[--search->depth];
    frame->tried->releases = frame->releases;
    if (frame->finished)
        frame->tried->previous->next = frame->tried->next->previous = frame->tried;
}

static void print_dead_end(const struct search *search, FILE *out)
{
    fputs("The history is not linearizable. The longest legal order ends:\n", out);
    for (size_t i = search->depth > CONTEXT ? search->depth - CONTEXT : 0; i < search->depth; i++)
        history_print_call(search->frames[i].tried->call, out);
    fputs("The object then holds:\n", out);
    model_print(&search->frames[search->depth].models[0], out);
    if (search->frames[search->depth].models[1].noticed)
        model_print(&search->frames[search->depth].models[1], out);
    fputs("One of these must come next, and none can:\n", out);
    uint64_t horizon = horizon_of(search);
    for (const struct node *node = search->unplaced.next;
         node->call && node->call->invoked <= horizon; node = node->next)
        history_print_call(node->call, out);
}

/* Searches until every call is placed, or none can be, or `*depth` steps are; then sets `*depth`
 * to the most that were. Prints where it stopped if `report` is not NULL. */
static bool search_object(struct node *nodes, size_t count, size_t *depth, FILE *report)
{
    struct search search = {.frame_capacity = 32};
    struct node *last = &search.unplaced;
    for (struct node *node = nodes; node < nodes + count; last = node++) {
        *node = (struct node){node->call, last, &search.unplaced, 0, node->pair};
        last->next = node;
    }
    search.unplaced.previous = last;
    search.frames = must(malloc(search.frame_capacity * sizeof *search.frames));
    search.frames[0] = (struct frame){.tried = &search.unplaced};
    while (search.unplaced.next->call && search.depth < *depth) {
        if (advance(&search))
            search.deepest = search.depth > search.deepest ? search.depth : search.deepest;
        else if (search.depth)
            back_up(&search);
        else
            break;
    }
    if (report)
        print_dead_end(&search, report);
    *depth = search.deepest;
    free(search.frames);
    free(search.dead_ends);
    return !search.unplaced.next->call;
}

static int by_object_then_invocation(const void *left, const void *right)
{
    const struct node *a = left, *b = right;
    if (a->pair != b->pair)
        return a->pair < b->pair ? -1 : 1;
    return (a->call->invoked > b->call->invoked) - (a->call->invoked < b->call->invoked);
}

static void pair_twins(struct node *nodes, size_t count, const struct history_call *move)
{
    unsigned first = move->object < move->to ? move->object : move->to;
    for (struct node *node = nodes; node < nodes + count; node++) {
        if (node->call->object != move->object && node->call->object != move->to)
            continue;
        CHECK(node->pair == node->call->object || node->pair == first, "o%u has two twins",
              node->call->object);
        node->pair = first;
    }
}

struct history_call *history_add(struct history *history, enum call_kind kind, size_t object,
                                 size_t key, uint64_t invoked)
{
    CHECK(history->count < history->capacity, "too many calls");
    struct history_call *call = &history->calls[history->count++];
    memset(call, 0, offsetof(struct history_call, released));
    call->kind = kind;
    call->object = (unsigned)object;
    call->key = (unsigned)key;
    call->invoked = call->returned = invoked;
    return call;
}

void history_note_fork(struct history *history, unsigned forker)
{
    uint64_t now = history_tick(history);
    for (size_t i = history->count; i-- > 0;) {
        struct history_call *call = &history->calls[i];
        if (call->thread == forker || call->returned != UINT64_MAX)
            continue;
        struct history_call *vanish =
            history_add(history, CALL_VANISH, call->object, 0, call->invoked);
        vanish->thread = call->thread;
        vanish->returned = call->returned = now;
        call->unfinished = true;
        call->release_count = HISTORY_RELEASES + 1;
    }
}

bool history_is_linearizable(const struct history_call *calls, size_t count, FILE *report)
{
    struct node *nodes = must(malloc((count + 1) * sizeof *nodes));
    for (size_t i = 0; i < count; i++) {
        require(calls[i].key < HISTORY_KEYS && calls[i].returned >= calls[i].invoked);
        nodes[i] = (struct node){&calls[i], .pair = calls[i].object};
    }
    for (const struct history_call *call = calls; call < calls + count; call++)
        if (call->kind == CALL_MOVE && call->to != call->object)
            pair_twins(nodes, count, call);
    qsort(nodes, count, sizeof *nodes, by_object_then_invocation);
    bool linearizable = true;
    for (size_t first = 0, end = 0; linearizable && first < count; first = end) {
        while (end < count && nodes[end].pair == nodes[first].pair)
            end++;
        size_t depth = SIZE_MAX;
        linearizable = search_object(nodes + first, end - first, &depth, NULL);
        if (!linearizable && report)
            search_object(nodes + first, end - first, &depth, report);
    }
    free(nodes);
    return linearizable;
}
