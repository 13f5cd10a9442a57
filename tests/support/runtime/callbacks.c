#include "call.h"

#include "check.h"

#include <inttypes.h>

assoc_store *store;
_Thread_local struct here here;

/* K1. A call on one key must give that key, unless it is sweeping. Any other must give one that the
 * value was offered under, or that the slot was made under, which read_slot() checks. */
static bool is_right_key(const void *key, enum event event, const void *subject)
{
    const struct call *call = here.call;
    bool of_a_sweep = event == ON_WEAK_LOAD || event == ON_WEAK_DESTROY ||
                      (event == ON_RELEASE && call && subject == call->loaded);
    if (call && call->kind <= CALL_TAKE && (key == call->key || !of_a_sweep || !call_sweeps(call)))
        return key == call->key;
    if (event > ON_WEAK_INIT)
        return key != &runtime;
    uint64_t offered = atomic_load_explicit(&value_at(subject)->offered, memory_order_relaxed);
    return key == key_at(key_index(key)) && (!offered || offered >> key_index(key) % 64 & 1);
}

void callback_begins(void *context, enum event event, void *subject)
{
    const struct call *call = here.call;
    CHECK(runtime.typed && event <= ON_WEAK_DESTROY ? is_right_key(context, event, subject)
                                                    : context == &runtime,
          "K1: a callback is given the wrong context, %p", context);
    CHECK(!call || !call->visit || !call->visit->stopped, "X6: a stopped visit calls back");
    CHECK(!call || call->kind != CALL_REWRITE || event == ON_DEALLOCATE,
          "G2: a rewrite calls back");
    CHECK(!call || call->kind != CALL_MOVE || event == ON_ALLOCATE || event == ON_DEALLOCATE,
          "G3: a move calls back");
    here.context = context;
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
    if (in_get && call->loaded == value) { /* Y3 */
        call->loaded = NULL;
        in_get = false;
    }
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
    if (result && runtime.typed)
        value_note_key(result, key_index(context));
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

/* A slot holds its target's name and, above that, its place in a history. They are mixed with
 * cipher(), and so make no sense at another address or under another key. */
#define NAMES (UINT64_C(1) << 48)

static uintptr_t cipher(void *context, void **slot)
{
    return ((uintptr_t)slot * 31 + (uintptr_t)context) * UINT64_C(0x9e3779b97f4a7c15);
}

static uintptr_t read_slot(void *context, void **slot)
{
    uintptr_t word = (uintptr_t)*slot ^ cipher(context, slot);
    CHECK(value_was_named(word % NAMES),
          "Y1: a slot is used after its end, at another address or under another key");
    return word;
}

static bool weak_init(void *context, void **slot, void *target)
{
    callback_begins(context, ON_WEAK_INIT, target);
    CHECK(!*slot, "Y1: weak_init is given a word that is not zero");
    CHECK(!here.call || (target == here.call->value && weakly(here.call->policy)),
          "Y1: weak_init runs out of turn");
    if (here.fails_copies)
        return false;
    const struct history_call *noted = here.call ? here.call->noted : NULL;
    size_t place = noted ? noted->object * HISTORY_KEYS + noted->key : 0;
    require(place <= UINTPTR_MAX / NAMES);
    if (noted)
        value_note_weak(target, place);
    *slot = (void *)((value_weaken(target) + place * NAMES) ^ cipher(context, slot));
    return true;
}

/* The slot is read after the event, so that one destroyed meanwhile is noticed. */
static void *weak_load(void *context, void **slot)
{
    callback_begins(context, ON_WEAK_LOAD, slot);
    uintptr_t word = read_slot(context, slot);
    void *target = value_strengthen(word % NAMES);
    if (here.call)
        here.call->loaded = target;
    if (here.call && call_sweeps(here.call) && !target)
        call_condemn_dead(here.call, word % NAMES, word / NAMES);
    return target;
}

static void weak_destroy(void *context, void **slot)
{
    uintptr_t name = read_slot(context, slot) % NAMES;
    *slot = (void *)cipher(context, slot);
    callback_begins(context, ON_WEAK_DESTROY, slot);
    value_forget(name);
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
        .weak_init = weak_init,
        .weak_load = weak_load,
        .weak_destroy = weak_destroy,
    };
}

assoc_stats stats_of(assoc_store *counted)
{
    assoc_stats stats = {.size = sizeof stats};
    require(assoc_get_stats(counted, &stats) == ASSOC_OK);
    return stats;
}

void check_invariants(void)
{
    __attribute__((weak)) const char *assoc_broken_invariant(assoc_store *);
    const char *broken = store && assoc_broken_invariant ? assoc_broken_invariant(store) : NULL;
    CHECK(!broken, "%s", broken);
}
