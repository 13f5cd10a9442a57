#include "callbacks.h"

#include "arena.h"
#include "host.h"
#include "ledger.h"
#include "record.h"
#include "scheduler.h"
#include "system.h"
#include "trace.h"

static REWOUND struct frame *innermost[ACTORS];

void frame_enter(struct frame *frame)
{
    scheduler_begin_call();
    frame->failed_allocations = arena_totals().failures;
    frame->outer = innermost[scheduler_self()];
    innermost[scheduler_self()] = frame;
}

void frame_leave(struct frame *frame, assoc_status status)
{
    bool starved = arena_totals().failures > frame->failed_allocations;
    CHECK(status == ASSOC_OK || status == ASSOC_CONFLICT || (status == ASSOC_NO_MEMORY && starved),
          "W5: a call fails without cause: %s", assoc_status_message(status));
    CHECK(!fake_in_section(), "a call returns inside a read-side section");
    innermost[scheduler_self()] = frame->outer;
    frame_run_nested(frame);
}

void frame_run_nested(struct frame *frame)
{
    const struct operation *nested = frame->nested;
    frame->nested = NULL;
    if (nested)
        host_perform(nested);
}

bool scheduler_may_wait(void)
{
    const struct frame *frame = innermost[scheduler_self()];
    return !frame || frame->may_wait;
}

struct frame *callback_begin(void)
{
    struct frame *frame = innermost[scheduler_self()];
    CHECK(frame, "C5: a callback runs outside any call");
    CHECK(!fake_in_section(), "C5: a callback runs inside a read-side section");
    return frame;
}

static void *retain(void *context, void *value)
{
    (void)context;
    struct frame *frame = callback_begin();
    if (frame->call && value != frame->offered)
        frame_run_nested(frame);
    scheduler_step(STEP_OTHER);
    ledger_retain(value);
    return value;
}

static void release(void *context, void *value)
{
    (void)context;
    struct frame *frame = callback_begin();
    struct history_call *call = frame->call;
    scheduler_step(STEP_OTHER);
    uintptr_t name = ledger_last_name(value);
    bool last = ledger_release(value);
    if (!call)
        return;
    CHECK(!last || (call->kind != HISTORY_GET && call->kind != HISTORY_GET_RETAINED),
          "R3: a get drops the last reference to v%lu", name);
    history_note_release(call, name);
    frame_run_nested(frame);
    if (call->kind == HISTORY_DISPOSE)
        call->last_release = record_time();
}

static void *copy(void *context, void *value)
{
    (void)context;
    struct frame *frame = callback_begin();
    CHECK(value == frame->offered, "copy is given something other than the new value");
    frame->offered = ledger_create();
    frame->call->value = ledger_name(frame->offered);
    return frame->offered;
}

static void autorelease(void *context, void *value)
{
    (void)context;
    struct frame *frame = callback_begin();
    CHECK(!frame->autoreleased, "autorelease runs twice in a call");
    frame->autoreleased = value;
}

static void first_association(void *context, void *object)
{
    (void)context, (void)object;
    struct history_call *call = callback_begin()->call;
    CHECK(call && !call->first_association, "W4: first_association runs out of turn");
    TRACE("first_association");
    call->first_association = true;
}

const assoc_config callbacks = {
    .size = sizeof callbacks,
    .retain = retain,
    .release = release,
    .copy = copy,
    .autorelease = autorelease,
    .first_association = first_association,
    .allocate = arena_allocate,
    .deallocate = arena_deallocate,
};
