#include "host.h"

#include "check.h"
#include "tally.h"

assoc_store *store;
static struct host_setup host;
static _Thread_local struct frame *innermost;

static void notify(enum event event, void *subject)
{
    if (host.interlude)
        host.interlude(event, subject);
}

static void bury(struct value *value)
{
    notify(ON_DEATH, value);
    value_free(host.heap, value);
}

static void *on_retain(void *context, void *value)
{
    (void)context;
    notify(ON_RETAIN, value);
    value_retain(value);
    return value;
}

static void on_release(void *context, void *value)
{
    (void)context;
    notify(ON_RELEASE, value);
    if (value_release(value)) {
        CHECK(!innermost || !innermost->is_get, "R3: a get dropped a last reference");
        bury(value);
    }
}

static void *on_copy(void *context, void *value)
{
    (void)context;
    notify(ON_COPY, value);
    const struct value *original = value;
    return innermost->copy = host_new_value(original->object, original->key, original->number);
}

static void on_autorelease(void *context, void *value)
{
    (void)context;
    notify(ON_AUTORELEASE, value);
    CHECK(innermost->is_get && !innermost->autoreleased, "R1: an autorelease too many");
    innermost->autoreleased = value;
}

static void on_first_association(void *context, void *object)
{
    (void)context;
    notify(ON_FIRST_ASSOCIATION, object);
    innermost->first_associations++;
}

static bool on_forbids(void *context, void *object)
{
    (void)context;
    notify(ON_FORBIDS, object);
    return false;
}

static void *on_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    tally_add(TALLY_TABLES, 1);
    tally_add(TALLY_TABLE_BYTES, (long)size);
    notify(ON_ALLOCATE, NULL);
    return host.heap->allocate(size, alignment);
}

static void on_deallocate(void *context, void *block, size_t size, size_t alignment)
{
    (void)context, (void)alignment;
    notify(ON_DEALLOCATE, block);
    host.heap->deallocate(block, size);
    tally_add(TALLY_TABLE_BYTES, -(long)size);
}

void host_open(struct host_setup setup)
{
    host = setup;
    if (!host.heap)
        host.heap = system_heap();
    tally_reset();
    const assoc_config config = {
        .size = sizeof config,
        .retain = on_retain,
        .release = on_release,
        .copy = on_copy,
        .autorelease = on_autorelease,
        .first_association = on_first_association,
        .forbids = on_forbids,
        .allocate = setup.malloc_tables ? NULL : on_allocate,
        .deallocate = setup.malloc_tables ? NULL : on_deallocate,
        .flags = setup.flags,
    };
    assoc_status status = assoc_store_create(&config, &store);
    CHECK(status == ASSOC_OK, "assoc_store_create failed with status %d", status);
}

void host_enter(struct frame *frame)
{
    frame->outer = innermost;
    innermost = frame;
}

void host_leave(struct frame *frame)
{
    innermost = frame->outer;
    tally_add(TALLY_CALLS, 1);
}

bool host_in_call(void)
{
    return innermost;
}

struct value *host_new_value(const void *object, const void *key, uint64_t number)
{
    return value_create(host.heap, object, key, number);
}

void host_drop(struct value *value)
{
    if (value && value_release(value))
        bury(value);
}
