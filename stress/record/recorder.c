#include "recorder.h"

#include "check.h"
#include "dice.h"
#include "host/calls.h"

#include <sched.h>

static _Thread_local struct history_call *current;

/* Sequentially consistent, so that a call that returned at an earlier tick really came first. */
static uint64_t tick(void)
{
    static _Atomic uint64_t clock;
    return atomic_fetch_add(&clock, 1) + 1;
}

void recorder_observe(enum event event, void *subject)
{
    if (!current)
        return;
    if (event == ON_RELEASE)
        history_note_release(current, (uintptr_t)subject);
    if (one_in(64))
        sched_yield();
}

static enum history_kind choose_kind(unsigned keys)
{
    static const enum history_kind kinds[] = {
        HISTORY_SET,          HISTORY_SET,          HISTORY_SET,        HISTORY_GET,
        HISTORY_GET_RETAINED, HISTORY_GET_RETAINED, HISTORY_GET_OR_SET, HISTORY_COMPARE_AND_SET,
        HISTORY_TAKE,
    };
    static const enum history_kind on_whole_object[] = {HISTORY_REMOVE_ALL, HISTORY_DISPOSE,
                                                        HISTORY_VISIT};
    /* Rarer on a wider object, or it would never fill. */
    return one_in(4 + keys) ? on_whole_object[roll(COUNT(on_whole_object))]
                            : kinds[roll(COUNT(kinds))];
}

/* Mostly a new one. Sometimes the last comes back to its key, most likely under another policy. */
static struct value *choose_value(struct log *log, const void *object, const void *key)
{
    struct value *last = log->value_count ? log->values[log->value_count - 1] : NULL;
    if (last && last->object == object && last->key == key && one_in(3))
        return last;
    return log->values[log->value_count++] = host_new_value(object, key, 1);
}

static void choose_arguments(struct log *log, struct history_call *call)
{
    bool replaces = call->kind == HISTORY_SET || call->kind == HISTORY_COMPARE_AND_SET;
    if (call->kind == HISTORY_COMPARE_AND_SET && !one_in(4))
        call->expected = log->last_seen;
    if (call->kind == HISTORY_GET_OR_SET || (replaces && !one_in(5))) {
        call->value = (uintptr_t)choose_value(log, object_at(call->object), key_at(call->key));
        call->policy =
            (one_in(8) ? ASSOC_ASSIGN : owning_policy()) | (one_in(6) ? ASSOC_SYSTEM : 0);
    }
}

/* `calls` has an element for each key. */
static bool note_entry(void *calls, void *object, const void *key, void *value, assoc_policy policy)
{
    value_inspect(value, object, key);
    struct history_call *call = (struct history_call *)calls + key_index(key);
    CHECK(!call->result, "X5: a visit reported key %p twice", key);
    call->result = (uintptr_t)value;
    call->result_policy = policy;
    return true;
}

/* Returns a reference that the caller now holds, or NULL. */
static void *perform(struct history_call *call)
{
    void *object = object_at(call->object), *value = (void *)call->value, *held = NULL;
    const void *key = key_at(call->key);
    switch (call->kind) {
    case HISTORY_SET:
        call->status = assoc_set(store, object, key, value, call->policy);
        return NULL;
    case HISTORY_COMPARE_AND_SET:
        call->status =
            assoc_compare_and_set(store, object, key, (void *)call->expected, value, call->policy);
        return NULL;
    case HISTORY_GET:
        call->result = (uintptr_t)assoc_get(store, object, key);
        return NULL;
    case HISTORY_REMOVE_ALL:
        call->status = assoc_remove_all(store, object);
        return NULL;
    case HISTORY_DISPOSE:
        assoc_dispose(store, object);
        return NULL;
    case HISTORY_VISIT:
        call->status = assoc_visit(store, object, note_entry, call);
        return NULL;
    case HISTORY_TAKE:
        held = assoc_take(store, object, key, &call->result_policy);
        call->result = (uintptr_t)held;
        return call->result_policy & ~(assoc_policy)ASSOC_SYSTEM ? held : NULL;
    case HISTORY_GET_RETAINED:
        held = assoc_get_retained(store, object, key);
        break;
    case HISTORY_GET_OR_SET:
        call->status = assoc_get_or_set(store, object, key, value, call->policy, &held);
        break;
    }
    call->result = (uintptr_t)held;
    return held;
}

bool recorder_call(struct log *log, unsigned object, unsigned keys)
{
    if (log->call_count + keys > LOG_CALLS)
        return false;
    enum history_kind kind = choose_kind(keys);
    unsigned records = kind == HISTORY_VISIT ? keys : 1;
    unsigned first_key = kind == HISTORY_VISIT ? 0 : roll(keys);
    struct history_call *call = &log->calls[log->call_count];
    log->call_count += records;
    for (unsigned i = 0; i < records; i++)
        call[i] = (struct history_call){
            .kind = kind, .thread = log->thread, .object = object, .key = first_key + i};
    choose_arguments(log, call);

    struct frame frame = {.is_get = kind == HISTORY_GET || kind == HISTORY_GET_RETAINED};
    host_enter(&frame);
    current = call;
    uint64_t invoked = tick();
    struct value *held = perform(call);
    uint64_t returned = tick();
    current = NULL;
    host_leave(&frame);

    CHECK(call->status == ASSOC_OK || call->status == ASSOC_CONFLICT, "a call failed: %s",
          assoc_status_message(call->status));
    for (unsigned i = 0; i < records; i++) {
        call[i].invoked = invoked;
        call[i].returned = returned;
    }
    call->first_association = frame.first_associations;
    if (frame.copy)
        call->value = (uintptr_t)frame.copy;
    if (call->result || call->value)
        log->last_seen = call->result ? call->result : call->value;
    value_inspect(held, object_at(object), key_at(call->key));
    host_drop(held);
    host_drop(frame.autoreleased);
    return true;
}

void recorder_drop_values(struct log *log)
{
    while (log->value_count > 0)
        host_drop(log->values[--log->value_count]);
}
