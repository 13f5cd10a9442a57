#include "recorder.h"

#include "dice.h"
#include "host/calls.h"

static enum call_kind choose_kind(unsigned keys)
{
    static const enum call_kind on_key[] = {
        CALL_SET,          CALL_SET,          CALL_SET,        CALL_GET,
        CALL_GET_RETAINED, CALL_GET_RETAINED, CALL_GET_OR_SET, CALL_COMPARE_AND_SET,
        CALL_TAKE,
    };
    static const enum call_kind on_object[] = {CALL_REMOVE_ALL, CALL_DISPOSE, CALL_VISIT};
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

bool recorder_call(struct log *log, unsigned object, unsigned keys)
{
    if (log->history.count + keys > log->history.capacity)
        return false;
    struct call call = {choose_kind(keys), .object = object_at(object), .history = &log->history,
                        .thread = log->thread};
    call.key = key_at(roll(keys));
    struct sighting seen[HISTORY_KEYS];
    struct visit visit = {object, 1, keys, .seen = seen};
    if (call.kind == CALL_VISIT)
        call.visit = &visit;
    if (call.kind == CALL_COMPARE_AND_SET && !one_in(4))
        call.expected = log->last_seen;
    bool replaces = call.kind == CALL_SET || call.kind == CALL_COMPARE_AND_SET;
    if (call.kind == CALL_GET_OR_SET || (replaces && !one_in(5))) {
        call.value = choose_value(log, call.object, call.key);
        call.policy = (one_in(8) ? ASSOC_ASSIGN : owning_policy()) | (one_in(6) ? ASSOC_SYSTEM : 0);
    }
    call_make(&call);
    if (call.result || call.value)
        log->last_seen = call.result ? call.result : call.copy ? call.copy : call.value;
    value_release(call.held);
    return true;
}
