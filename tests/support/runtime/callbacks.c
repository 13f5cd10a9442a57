#include "call.h"

#include "check.h"

#include <inttypes.h>

assoc_store *store;
_Thread_local struct here here;

void callback_begins(void *context, enum event event, void *subject)
{
    CHECK(context == &runtime, "a callback is given the wrong context");
    CHECK(!here.call || !here.call->visit || !here.call->visit->stopped,
          "X6: a stopped visit calls back");
    runtime.observe(event, subject);
}

static void *retain(void *context, void *value)
{
    callback_begins(context, ON_RETAIN, value);
    void *moved = value_at(value)->moved;
    value_retain(moved ? moved : value);
    return moved ? moved : value;
}

static void release(void *context, void *value)
{
    CHECK(value, "NULL is released");
    callback_begins(context, ON_RELEASE, value);
    struct call *call = here.call;
    uintptr_t name = value_name(value);
    bool in_get = call && (call->kind == CALL_GET || call->kind == CALL_GET_RETAINED);
    CHECK(!value_release(value) || !in_get, "R3: a get drops the last reference to v%" PRIuPTR,
          name);
    if (call && call->noted)
        history_note_release(call->noted, name);
    runtime.observe(ON_RELEASED, value);
}

static void *copy(void *context, void *value)
{
    callback_begins(context, ON_COPY, value);
    struct call *call = here.call;
    CHECK(!call || (value == call->value && !call->copy), "copy is not given the new value, once");
    struct value *original = value_at(value);
    uint64_t number = value_inspect(value, original->object, original->key);
    void *result = here.fails_copies ? NULL : value_create(original->object, original->key, number);
    atomic_store_explicit(&original->copy, result, memory_order_relaxed);
    if (result)
        value_at(result)->original = value;
    if (call)
        call->copy = result;
    if (call && call->noted)
        call->noted->value = value_name(result);
    return result;
}

static void autorelease(void *context, void *value)
{
    callback_begins(context, ON_AUTORELEASE, value);
    struct call *call = here.call;
    if (!call)
        return;
    CHECK(call->kind == CALL_GET && !call->autoreleased, "R1: an autorelease too many");
    call->autoreleased = value;
}

static void first_association(void *context, void *object)
{
    CHECK(object, "first_association is given NULL");
    callback_begins(context, ON_FIRST_ASSOCIATION, object);
    struct call *call = here.call;
    if (!call)
        return;
    CHECK(call->value && object == call->object && !call->first_association,
          "W4: first_association runs out of turn");
    call->first_association = true;
}

static bool forbids(void *context, void *object)
{
    CHECK(object, "forbids is given NULL");
    callback_begins(context, ON_FORBIDS, object);
    return object == here.forbidden;
}

assoc_config runtime_config(void)
{
    return (assoc_config){
        .size = sizeof(assoc_config),
        .context = &runtime,
        .retain = retain,
        .release = release,
        .copy = copy,
        .autorelease = autorelease,
        .first_association = first_association,
        .forbids = forbids,
    };
}

assoc_stats stats_of(assoc_store *counted)
{
    assoc_stats stats = {.size = sizeof stats};
    require(assoc_get_stats(counted, &stats) == ASSOC_OK);
    return stats;
}
