#include "recorder.h"
#include "host/calls.h"

static enum call_kind choose_kind(unsigned keys)
{
    static const enum call_kind on_key[] = {
        CALL_SET,          CALL_SET,          CALL_SET,        CALL_GET,
        CALL_GET_RETAINED, CALL_GET_RETAINED, CALL_GET_OR_SET, CALL_COMPARE_AND_SET,
        CALL_TAKE,
    };
    static const enum call_kind on_object[] = {CALL_REMOVE_ALL, CALL_DISPOSE, CALL_VISIT,
                                               CALL_REMOVE_IF};
    /* Rarer on a wider object, or it would never fill. */
    return one_in(4 + keys) ? PICK(on_object) : PICK(on_key);
}

/* Mostly a new one. Sometimes the last comes back to its key, most likely under another policy. */
static void *choose_value(struct log *log, const void *object, const void *key)
{
    void *last = log->value_count ? log->values[log->value_count - 1] : NULL;
    if (last && value_at(last)->object == object && value_at(last)->key == key && one_in(3))
        return last;
    return log->values[log->value_count++] = value_create(object, key, 1);
}

static void choose_offer(struct log *log, struct call *call, const void *home)
{
    call->policy = one_in(4) ? ASSOC_WEAK : one_in(8) ? ASSOC_ASSIGN : owning_policy();
    if (weakly(call->policy)) {
        value_release(log->target);
        call->value = log->target = value_create(home, call->key, 1);
    } else {
        call->value = choose_value(log, home, call->key);
    }
    call->policy |= one_in(6) ? ASSOC_SYSTEM : 0;
}

bool recorder_call(struct log *log, unsigned object, unsigned twin, unsigned keys)
{
    /* A sweep is noted as a read and a clear of each key, and may cause deaths. */
    if (log->history.count + (size_t)4 * HISTORY_KEYS > log->history.capacity)
        return false;
    struct call call = {twin && one_in(4) ? CALL_MOVE : choose_kind(keys),
                        .object = object_at(object), .to = object_at(twin),
                        .history = &log->history, .thread = log->thread};
    call.key = key_at(roll(keys));
    struct sighting seen[HISTORY_KEYS];
    struct visit visit = {object, 1, keys, .seen = seen, .judge = any_verdict};
    if (call.kind == CALL_VISIT || call.kind == CALL_REMOVE_IF)
        call.visit = &visit;
    if (call.kind == CALL_COMPARE_AND_SET && !one_in(4))
        call.expected = log->last_seen;
    bool replaces = call.kind == CALL_SET || call.kind == CALL_COMPARE_AND_SET;
    if (call.kind == CALL_GET_OR_SET || (replaces && !one_in(5)))
        choose_offer(log, &call, twin ? NULL : call.object);
    if (call.kind == CALL_REMOVE_IF && log->alone && one_in(2)) {
        call.object = NULL;
        visit.parts = roll(3);
    }
    call_make(&call);
    if (call.result || call.value)
        log->last_seen = call.result ? call.result : call.copy ? call.copy : call.value;
    value_release(call.held);
    return true;
}
