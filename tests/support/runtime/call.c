#include "call.h"

#include "check.h"

#include <inttypes.h>
#include <string.h>

static unsigned keys_of(const struct visit *visit, size_t object)
{
    return visit->keys_of ? visit->keys_of(object) : visit->keys;
}

static struct sighting *sighting_of(const struct visit *visit, size_t object, size_t key)
{
    return &visit->seen[(object - visit->first) * visit->keys + key];
}

static bool visitor(void *argument, void *object, const void *key, void *value, assoc_policy policy)
{
    struct visit *visit = argument;
    size_t o = object_index(object), k = key_index(key);
    CHECK(o - visit->first < visit->objects && k < keys_of(visit, o) && object == object_at(o) &&
              key == key_at(k) && value,
          "a visit reports object %p, key %p, value %p", object, key, value);
    struct sighting *seen = sighting_of(visit, o, k);
    CHECK(!seen->value, "a visit reports o%zu k%zu twice", o, k);
    *seen = (struct sighting){value, value_name(value), value_inspect(value, object, key), policy};
    visit->entries++;
    if (!visit->stopped) {
        runtime.observe(ON_VISITOR, value);
        CHECK(value_references(value) > 0 && value_name(value) == seen->name,
              "X5: v%" PRIuPTR " dies while the visitor has it", seen->name);
    }
    return true;
}

static void make_visit(assoc_store *on, struct call *call)
{
    struct visit *visit = call->visit;
    require(visit);
    memset(visit->seen, 0, visit->objects * visit->keys * sizeof *visit->seen);
    visit->entries = 0;
    if (visit->stopped)
        assoc_visit_stopped(on, call->object, visitor, visit);
    else
        call->status = assoc_visit(on, call->object, visitor, visit);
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
        call->held = owns(call->result_policy) ? call->result : NULL;
        break;
    case CALL_REMOVE_ALL:
        call->status = assoc_remove_all(on, object);
        break;
    case CALL_DISPOSE:
        assoc_dispose(on, object);
        break;
    case CALL_VISIT:
        make_visit(on, call);
        break;
    case CALL_OTHER:
        call->other();
    }
}

static struct history_call *note(const struct call *call, size_t object, size_t key,
                                 uint64_t invoked)
{
    struct history *history = call->history;
    CHECK(history->count < history->capacity, "too many calls");
    struct history_call *noted = &history->calls[history->count++];
    memset(noted, 0, offsetof(struct history_call, released));
    noted->kind = call->kind;
    noted->thread = call->thread;
    noted->object = (unsigned)object;
    noted->key = (unsigned)key;
    noted->value = value_name(call->value);
    noted->expected = value_name(call->expected);
    noted->policy = call->policy;
    noted->modulus = runtime.reuses ? REUSED_ADDRESSES : 0;
    noted->invoked = invoked;
    return noted;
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
 * fit at one point of the history, which is X6. */
static void note_reads(const struct call *call, uint64_t invoked, uint64_t returned)
{
    const struct visit *visit = call->visit;
    for (size_t object = visit->first; object < visit->first + visit->objects; object++) {
        for (unsigned key = 0; key < keys_of(visit, object); key++) {
            struct history_call *read = note(call, object, key, invoked);
            read->returned = returned;
            read->result = sighting_of(visit, object, key)->name;
            read->result_policy = sighting_of(visit, object, key)->policy;
        }
    }
}

void call_make(struct call *call)
{
    size_t refusals = runtime.refusals ? runtime.refusals() : 0;
    uint64_t invoked = call->history ? history_tick(call->history) : 0;
    if (call->history && !call->visit && call->kind != CALL_OTHER)
        call->noted =
            note(call, object_index(call->object), call->key ? key_index(call->key) : 0, invoked);

    struct call *outer = here.call;
    here.call = call;
    dispatch(call->store ? call->store : store, call);
    here.call = outer;

    uint64_t returned = call->history ? history_tick(call->history) : 0;
    if (call->history && call->noted)
        note_outcome(call, returned);
    else if (call->history && call->visit && call->status == ASSOC_OK)
        note_reads(call, invoked, returned);
    bool conditional = call->kind == CALL_GET_OR_SET || call->kind == CALL_COMPARE_AND_SET;
    bool refused = runtime.refusals && runtime.refusals() > refusals;
    CHECK(call->status == ASSOC_OK || (call->status == ASSOC_CONFLICT && conditional) ||
              (call->status == ASSOC_NO_MEMORY && refused),
          "W5: a call fails without cause: %s", assoc_status_message(call->status));
    if (call->kind != CALL_GET || call->held)
        call->number = value_inspect(call->result, call->object, call->key);
}
