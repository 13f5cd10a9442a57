/* The calls that the spinlock baseline has too. */
#include "calls.h"

#include "calls_common.h"
#include "dice.h"

assoc_policy owning_policy(void)
{
    static const assoc_policy policies[] = {ASSOC_RETAIN_NONATOMIC, ASSOC_COPY_NONATOMIC,
                                            ASSOC_RETAIN, ASSOC_COPY};
    return policies[roll(COUNT(policies))];
}

static bool set_value(void *object, const void *key, struct value *value, assoc_policy policy)
{
    struct frame frame = {0};
    host_enter(&frame);
    require_ok(assoc_set(store, object, key, value, policy));
    host_leave(&frame);
    CHECK(frame.first_associations <= (value != NULL), "W4: a first_association too many");
    return frame.first_associations;
}

bool call_set(void *object, const void *key, uint64_t number, assoc_policy policy)
{
    if (is_assign(policy))
        return set_value(object, key, &immortal, policy);
    struct value *value = host_new_value(object, key, number);
    bool first = set_value(object, key, value, policy);
    host_drop(value);
    return first;
}

void call_clear(void *object, const void *key)
{
    set_value(object, key, NULL, ASSOC_RETAIN);
}

bool call_get(const void *object, const void *key)
{
    struct frame frame = {.is_get = true};
    host_enter(&frame);
    struct value *value = assoc_get(store, object, key);
    host_leave(&frame);
    CHECK(!frame.autoreleased || frame.autoreleased == value,
          "R1: a get autoreleased one value and returned another");
    consume(frame.autoreleased, object, key);
    return value;
}

struct value *hold(const void *object, const void *key)
{
    struct frame frame = {.is_get = true};
    host_enter(&frame);
    struct value *value = assoc_get_retained(store, object, key);
    host_leave(&frame);
    return value;
}

uint64_t call_get_retained(const void *object, const void *key)
{
    return consume(hold(object, key), object, key);
}

void call_dispose(const void *object)
{
    struct frame frame = {0};
    host_enter(&frame);
    assoc_dispose(store, object);
    host_leave(&frame);
}

/* Brings a value back to a key that it has left, as an ABA fault needs. */
static void clear_and_restore(void *object, const void *key)
{
    struct value *value = hold(object, key);
    value_inspect(value, object, key);
    if (one_in(2))
        call_clear(object, key);
    set_value(object, key, value, value == &immortal ? ASSOC_ASSIGN : ASSOC_RETAIN);
    host_drop(value);
}

void call_any_basic(void *object, const void *key)
{
    unsigned choice = roll(32);
    if (choice < 10)
        call_get_retained(object, key);
    else if (choice < 14)
        call_get(object, key);
    else if (choice < 25)
        call_set(object, key, 1, one_in(8) ? ASSOC_ASSIGN : owning_policy());
    else if (choice < 27)
        clear_and_restore(object, key);
    else if (choice < 31)
        call_clear(object, key);
    else
        call_dispose(object);
}
