#include "host.h"

#include "arena.h"
#include "callbacks.h"
#include "ledger.h"
#include "record.h"
#include "roots.h"
#include "scheduler.h"
#include "system.h"
#include "trace.h"
#include "visit.h"

REWOUND assoc_store *host_store;
static REWOUND const void *at_start[NAMED_OBJECTS][NAMED_KEYS];

static struct history_call *begin(struct frame *frame, enum history_kind kind,
                                  const struct operation *operation)
{
    frame_enter(frame);
    frame->call = record_call(kind, operation->object, operation->key);
    TRACE("-- the call invoked at %lu", frame->call->invoked);
    return frame->call;
}

static void end(struct frame *frame)
{
    frame->call->returned = record_time();
    TRACE("-- returns at %lu", frame->call->returned);
    frame_leave(frame, frame->call->status);
}

/* Lets go of a reference a step later, so that others can leave this one as the last. */
static void drop(void *value)
{
    if (!value)
        return;
    scheduler_step(STEP_OTHER);
    ledger_release(value);
}

/* Returns the value if the host now has a reference to it. */
static void *get(struct frame *frame, const struct operation *operation, bool retained)
{
    const void *object = object_word(operation->object), *key = key_word(operation->key);
    struct history_call *call =
        begin(frame, retained ? HISTORY_GET_RETAINED : HISTORY_GET, operation);
    void *value = (retained ? assoc_get_retained : assoc_get)(host_store, object, key);
    CHECK(!frame->autoreleased || (!retained && frame->autoreleased == value),
          "R1: autorelease is given something other than what assoc_get returns");
    roots_check_result(value);
    call->borrowed = !retained && !frame->autoreleased;
    call->result = call->borrowed ? ledger_last_name(value) : ledger_name(value);
    end(frame);
    return call->borrowed ? NULL : value;
}

/* Stores `shared`, whose reference it consumes, or else a new value, or else nothing. */
static void set(struct frame *frame, enum history_kind kind, const struct operation *operation,
                void *shared)
{
    struct history_call *call = begin(frame, kind, operation);
    bool clears = operation->verb == DO_CLEAR || operation->verb == DO_CAS_CLEAR;
    void *value = shared || clears ? shared : ledger_create();
    void *object = object_word(operation->object), *winner = NULL;
    const void *key = key_word(operation->key);
    assoc_policy policy = operation->policy;
    if (value && !(policy & ASSOC_RETAIN_NONATOMIC))
        ledger_pin(value);
    roots_note_offered(value);
    frame->offered = value;
    call->value = ledger_name(value);
    call->policy = policy;
    if (kind == HISTORY_COMPARE_AND_SET) {
        const void *expected = at_start[operation->object][operation->key];
        call->expected = ledger_last_name(expected);
        call->status = assoc_compare_and_set(host_store, object, key, expected, value, policy);
    } else if (kind == HISTORY_GET_OR_SET) {
        call->status = assoc_get_or_set(host_store, object, key, value, policy, &winner);
        call->result = ledger_name(winner);
    } else {
        call->status = assoc_set(host_store, object, key, value, policy);
    }
    if (value)
        ledger_release(value);
    end(frame);
    drop(winner);
}

static void share(struct frame *frame, const struct operation *operation)
{
    void *value = get(&(struct frame){0}, &(struct operation){0}, true);
    set(frame, HISTORY_SET, operation, value);
}

static void take(struct frame *frame, const struct operation *operation)
{
    struct history_call *call = begin(frame, HISTORY_TAKE, operation);
    call->result_policy = ASSOC_SYSTEM; /* which must be overwritten */
    void *value = assoc_take(host_store, object_word(operation->object), key_word(operation->key),
                             &call->result_policy);
    roots_check_result(value);
    call->result = ledger_name(value);
    end(frame);
    drop(call->result_policy & ASSOC_RETAIN_NONATOMIC ? value : NULL);
}

static void remove_all(struct frame *frame, enum history_kind kind,
                       const struct operation *operation)
{
    struct history_call *call = begin(frame, kind, operation);
    if (kind == HISTORY_DISPOSE)
        assoc_dispose(host_store, object_word(operation->object));
    else
        call->status = assoc_remove_all(host_store, object_word(operation->object));
    end(frame);
}

/* These have no exact result in a race, but they may not harm it, or be harmed by it. */
static void maintain(struct frame *frame, const struct operation *operation)
{
    enum verb verb = operation->verb;
    frame_enter(frame);
    assoc_status status = ASSOC_OK;
    if (verb == DO_STATS) {
        TRACE("-- assoc_get_stats");
        assoc_stats stats = {.size = sizeof stats};
        status = assoc_get_stats(host_store, &stats);
        CHECK(stats.retired_bytes <= ARENA_BYTES, "X7: more is retired than there is memory");
    } else if (verb == DO_COLLECT) {
        TRACE("-- assoc_collect");
        frame->may_wait = true;
        assoc_collect(host_store);
    } else if (verb == DO_BRIEF_HEAP) {
        TRACE("-- a brief heap");
        frame->may_wait = true;
        fake_live_a_brief_heap(&callbacks, operation->key);
    } else {
        TRACE("-- the thread exits");
        fake_exit_thread();
    }
    frame_leave(frame, status);
}

void host_perform(const struct operation *operation)
{
    struct frame frame = {.nested = operation->nests ? operation + 1 : NULL};
    switch (operation->verb) {
    case DO_SET:
    case DO_CLEAR:
        set(&frame, HISTORY_SET, operation, NULL);
        break;
    case DO_GET:
    case DO_RETAINED:
        drop(get(&frame, operation, operation->verb == DO_RETAINED));
        break;
    case DO_GET_OR_SET:
        set(&frame, HISTORY_GET_OR_SET, operation, NULL);
        break;
    case DO_CAS:
    case DO_CAS_CLEAR:
        set(&frame, HISTORY_COMPARE_AND_SET, operation, NULL);
        break;
    case DO_SHARE:
        share(&frame, operation);
        break;
    case DO_TAKE:
        take(&frame, operation);
        break;
    case DO_REMOVE_ALL:
        remove_all(&frame, HISTORY_REMOVE_ALL, operation);
        break;
    case DO_DISPOSE:
        remove_all(&frame, HISTORY_DISPOSE, operation);
        break;
    case DO_VISIT:
        visit_object(&frame, operation->object);
        break;
    case DO_STOPPED:
        visit_stopped(&frame);
        break;
    default:
        maintain(&frame, operation);
    }
}

void host_note_start(unsigned object, unsigned key)
{
    at_start[object][key] = visit_peek(object, key);
}
