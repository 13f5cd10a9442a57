#include "call.h"

#include "check.h"
#include "dice.h"

#include <inttypes.h>
#include <string.h>

enum verdict any_verdict(size_t object, size_t key)
{
    (void)object, (void)key;
    return one_in(4) ? VERDICT_DROP : one_in(2) ? VERDICT_REPLACE : VERDICT_KEEP;
}

static unsigned keys_of(const struct visit *visit, size_t object)
{
    return visit->keys_of ? visit->keys_of(object) : visit->keys;
}

static struct sighting *sighting_of(const struct visit *visit, size_t object, size_t key)
{
    return &visit->seen[(object - visit->first) * visit->keys + key];
}

static struct history_call *note(const struct call *call, enum call_kind kind, size_t object,
                                 size_t key, uint64_t invoked)
{
    struct history_call *noted = history_add(call->history, kind, object, key, invoked);
    noted->thread = call->thread;
    noted->modulus = runtime.reuses ? REUSED_ADDRESSES : 0;
    noted->skips_weak = call->kind == CALL_REWRITE || (call->visit && call->visit->stopped);
    return noted;
}

/* assoc_remove_if shows any value but a weak one as a mere address. assoc_sweep keeps it alive. */
static bool shows_address(const struct call *call, assoc_policy policy)
{
    return call->kind == CALL_REMOVE_IF && !weakly(policy) && !(call->visit->parts && owns(policy));
}

/* Only in a race may a sweep show a key again. */
static struct sighting sight(const struct call *call, void *object, const void *key, void *value,
                             assoc_policy policy)
{
    struct visit *visit = call->visit;
    bool sweeps = call->kind == CALL_REMOVE_IF;
    struct sighting seen = {value, value_name(value),
                            shows_address(call, policy) ? 0 : value_inspect(value, object, key),
                            policy, visit->part};
    visit->entries++;
    if (!visit->seen)
        return seen;
    size_t o = object_index(object), k = key_index(key);
    CHECK(o - visit->first < visit->objects && k < keys_of(visit, o) && object == object_at(o) &&
              key == key_at(k) && value,
          "a visit reports object %p, key %p, value %p", object, key, value);
    CHECK(!sighting_of(visit, o, k)->value || sweeps, "a visit reports o%zu k%zu twice", o, k);
    for (unsigned other = 0; visit->part && other < visit->keys; other++)
        CHECK(!sighting_of(visit, o, other)->value ||
                  sighting_of(visit, o, other)->part == visit->part,
              "G4: o%zu is in two parts", o);
    return *sighting_of(visit, o, k) = seen;
}

/* Lets others run while the host has the value. */
static struct sighting behold(const struct call *call, void *object, const void *key, void *value,
                              assoc_policy policy)
{
    struct sighting seen = sight(call, object, key, value, policy);
    if (call->visit->stopped)
        return seen;
    runtime.observe(ON_VISITOR, value);
    CHECK(shows_address(call, policy) ||
              (value_references(value) > 0 && value_name(value) == seen.name),
          "X5, G5: v%" PRIuPTR " dies while the host is shown it", seen.name);
    return seen;
}

static bool visitor(void *argument, void *object, const void *key, void *value, assoc_policy policy)
{
    behold(argument, object, key, value, policy);
    return true;
}

/* A sweep's clears are over by its next verdict, which keeps the search small. A dead target is no
 * verdict: a clear may meet one as it retries, and then find its value back in the key. */
static void end_clears(const struct call *call, uint64_t now, bool only_dead)
{
    for (struct history_call *clear = call->clears; clear; clear = clear->earlier)
        if (clear->returned > now && (!only_dead || weakly(clear->policy)))
            clear->returned = now;
}

static void condemn(struct call *call, size_t object, size_t key, uintptr_t name,
                    assoc_policy policy)
{
    if (!call->history)
        return;
    uint64_t now = history_tick(call->history);
    if (call->visit) /* a set's load of its own key may be for its condition */
        end_clears(call, now, weakly(policy));
    struct history_call *clear = note(call, CALL_REMOVE_IF, object, key, now);
    clear->returned = clear->sweep_returned = UINT64_MAX;
    clear->expected = name;
    clear->policy = policy;
    clear->earlier = call->clears;
    call->clears = clear;
    if (!weakly(policy) || !call->noted)
        call->noted = clear;
}

bool call_sweeps(const struct call *call)
{
    return call->kind == CALL_REMOVE_IF || (call->value && weakly(call->policy));
}

void call_condemn_dead(struct call *call, uintptr_t name, size_t place)
{
    condemn(call, place / HISTORY_KEYS, place % HISTORY_KEYS, name, ASSOC_WEAK);
}

static assoc_verdict judge(void *argument, void *object, const void *key, void *value,
                           assoc_policy policy)
{
    struct call *call = argument;
    CHECK(!call->visit->cut_short, "G5: a sweep goes on after ASSOC_STOP");
    uintptr_t name = behold(call, object, key, value, policy).name;
    enum verdict verdict = call->visit->judge(object_index(object), key_index(key));
    call->visit->cut_short = verdict == VERDICT_STOP;
    if (verdict != VERDICT_DROP)
        return verdict == VERDICT_STOP ? ASSOC_STOP : ASSOC_KEEP;
    condemn(call, object_index(object), key_index(key), name, ASSOC_ASSIGN);
    if (call->history && call->visit->parts && owns(policy))
        call->clears->modulus = 0; /* G5: this very value, and no later one at its address */
    return ASSOC_REMOVE;
}

static bool is_dead(void *argument, void *object, const void *key, void *value, assoc_policy policy)
{
    return judge(argument, object, key, value, policy) == ASSOC_REMOVE;
}

static void *rewriter(void *argument, void *object, const void *key, void *value,
                      assoc_policy policy)
{
    const struct call *call = argument;
    struct sighting seen = sight(call, object, key, value, policy);
    enum verdict verdict = call->visit->judge(object_index(object), key_index(key));
    void *result = verdict == VERDICT_DROP ? NULL : value;
    if (verdict == VERDICT_REPLACE && owns(policy)) {
        result = value_create(value_at(value)->object, key, seen.number);
        value_note_key(result, key_index(key));
    }
    if (call->history) {
        struct history_call *noted = note(call, CALL_REWRITE, object_index(object), key_index(key),
                                          history_tick(call->history));
        noted->value = value_name(result);
        noted->result = seen.name;
        noted->result_policy = policy;
    }
    value_release(result != value && owns(policy) ? value : NULL);
    return result;
}

static void make_visit(assoc_store *on, struct call *call)
{
    struct visit *visit = call->visit;
    require(visit);
    if (visit->seen)
        memset(visit->seen, 0, visit->objects * visit->keys * sizeof *visit->seen);
    visit->entries = 0;
    if (visit->parts)
        for (visit->part = 0; visit->part < visit->parts && !visit->cut_short; visit->part++)
            require(assoc_sweep(on, visit->part, visit->parts, judge, call) == ASSOC_OK);
    else if (call->kind == CALL_REMOVE_IF)
        assoc_remove_if(on, call->object, is_dead, call);
    else if (call->kind == CALL_REWRITE)
        assoc_rewrite(on, call->object, rewriter, call);
    else if (visit->stopped)
        assoc_visit_stopped(on, call->object, visitor, call);
    else
        call->status = assoc_visit(on, call->object, visitor, call);
    CHECK(call->status == ASSOC_OK || !visit->entries, "X5: a visit fails after it has begun");
}

static void dispatch(assoc_store *on, struct call *call)
{
    void *object = call->object;
    const void *key = call->key;
    switch (call->kind) {
    case CALL_SET:
        call->status = assoc_set(on, object, key, call->value, call->policy);
        break;
    case CALL_GET:
        call->result = assoc_get(on, object, key);
        call->held = call->autoreleased;
        CHECK(!call->held || call->held == call->result,
              "R1: autorelease is given something other than what assoc_get returns");
        break;
    case CALL_GET_RETAINED:
        call->held = call->result = assoc_get_retained(on, object, key);
        break;
    case CALL_GET_OR_SET:
        call->status = assoc_get_or_set(on, object, key, call->value, call->policy, &call->result);
        call->held = call->result;
        CHECK(call->status == ASSOC_OK ? call->result == (call->copy ? call->copy : call->value)
                                       : !call->result == (call->status != ASSOC_CONFLICT),
              "X2: the winner and the status disagree");
        break;
    case CALL_COMPARE_AND_SET:
        call->status =
            assoc_compare_and_set(on, object, key, call->expected, call->value, call->policy);
        break;
    case CALL_TAKE:
        call->result_policy = ASSOC_COPY | ASSOC_SYSTEM; /* which must be overwritten */
        call->result = assoc_take(on, object, key, &call->result_policy);
        call->held = owns(call->result_policy) || weakly(call->result_policy) ? call->result : NULL;
        break;
    case CALL_REMOVE_ALL:
        call->status = assoc_remove_all(on, object);
        break;
    case CALL_DISPOSE:
        assoc_dispose(on, object);
        break;
    case CALL_VISIT:
    case CALL_REMOVE_IF:
    case CALL_REWRITE:
        make_visit(on, call);
        break;
    case CALL_MOVE:
        call->status = assoc_move(on, object, call->to);
        break;
    case CALL_DEATH:
    case CALL_VANISH:
    case CALL_OTHER:
        call->other();
    }
}

static void note_arguments(struct call *call, uint64_t invoked)
{
    size_t object = object_index(call->object), key = call->key ? key_index(call->key) : 0;
    struct history_call *noted = call->noted = note(call, call->kind, object, key, invoked);
    noted->returned = UINT64_MAX;
    noted->to = call->to ? (unsigned)object_index(call->to) : 0;
    noted->value = value_name(call->value);
    noted->expected = value_name(call->expected);
    noted->policy = call->policy;
}

static void note_outcome(const struct call *call, uint64_t returned)
{
    struct history_call *noted = call->noted;
    noted->returned = returned;
    noted->status = call->status;
    noted->result = value_name(call->result);
    noted->result_policy = call->result_policy;
    noted->borrowed = call->kind == CALL_GET && !call->held && !call->history->only_lends;
    noted->first_association = call->first_association;
}

/* One read of each key, over the whole time of the visit. That is X5: a key may go unreported only
 * if it was empty at some moment. Nothing else moves during a stopped visit, so its reads must all
 * fit at one point of the history, which is X6. A rewrite has noted the keys that it showed. */
static void note_reads(const struct call *call, uint64_t invoked, uint64_t returned)
{
    const struct visit *visit = call->visit;
    for (size_t object = visit->first; object < visit->first + visit->objects; object++) {
        for (unsigned key = 0; key < keys_of(visit, object); key++) {
            const struct sighting *seen = sighting_of(visit, object, key);
            if (seen->value ? call->kind == CALL_REWRITE : visit->cut_short)
                continue;
            struct history_call *read = note(call, CALL_VISIT, object, key, invoked);
            read->returned = returned;
            read->result = seen->name;
            read->result_policy = seen->policy;
            read->borrowed = shows_address(call, seen->policy);
        }
    }
}

void call_make(struct call *call)
{
    size_t refusals = runtime.refusals ? runtime.refusals() : 0;
    uint64_t invoked = call->history ? history_tick(call->history) : 0;
    if (call->history && !call->visit && call->kind != CALL_OTHER)
        note_arguments(call, invoked);
    if (call->value && runtime.typed)
        value_note_key(call->value, key_index(call->key));

    struct call *outer = here.call;
    here.call = call;
    dispatch(call->store ? call->store : store, call);
    here.call = outer;

    uint64_t returned = call->history ? history_tick(call->history) : 0;
    end_clears(call, returned, false);
    for (struct history_call *clear = call->clears; clear; clear = clear->earlier) {
        clear->sweep_returned = returned;
        if (call->status != ASSOC_OK) /* with no swap there was no sweep */
            clear->expected = 0;
    }
    if (call->history && call->noted && !call->visit)
        note_outcome(call, returned);
    if (call->history && call->visit && call->status == ASSOC_OK)
        note_reads(call, invoked, returned);
    bool conditional = call->kind == CALL_GET_OR_SET || call->kind == CALL_COMPARE_AND_SET ||
                       call->kind == CALL_MOVE;
    bool refused = runtime.refusals && runtime.refusals() > refusals;
    CHECK(call->status == ASSOC_OK || (call->status == ASSOC_CONFLICT && conditional) ||
              (call->status == ASSOC_NO_MEMORY && refused),
          "W5: a call fails without cause: %s", assoc_status_message(call->status));
    if (call->kind != CALL_GET || call->held)
        call->number = value_inspect(call->result, call->object, call->key);
}
