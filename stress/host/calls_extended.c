/* The calls that the spinlock baseline lacks. */
#include "calls.h"

#include "calls_common.h"
#include "dice.h"

/* Requires a win or a conflict, and returns which. */
static bool won(assoc_status status)
{
    if (status != ASSOC_CONFLICT)
        require_ok(status);
    return status == ASSOC_OK;
}

void call_remove_all(const void *object)
{
    struct frame frame = {0};
    host_enter(&frame);
    require_ok(assoc_remove_all(store, object));
    host_leave(&frame);
}

uint64_t call_take(const void *object, const void *key)
{
    struct frame frame = {0};
    assoc_policy policy = ASSOC_COPY;
    host_enter(&frame);
    struct value *value = assoc_take(store, object, key, &policy);
    host_leave(&frame);
    CHECK(is_assign(policy) == (!value || value == &immortal),
          "X4: take paired a value with another's policy");
    return value == &immortal ? immortal.number : consume(value, object, key);
}

uint64_t call_get_or_set(void *object, const void *key, uint64_t number, assoc_policy policy)
{
    struct frame frame = {0};
    struct value *value = host_new_value(object, key, number);
    void *winner = NULL;
    host_enter(&frame);
    bool stored = won(assoc_get_or_set(store, object, key, value, policy, &winner));
    host_leave(&frame);
    CHECK(winner && stored == (winner == (frame.copy ? frame.copy : value)),
          "X2: the winner and the status disagree");
    host_drop(value);
    return consume(winner, object, key);
}

bool call_increment(void *object, const void *key, assoc_policy policy)
{
    struct frame frame = {0};
    struct value *old = hold(object, key);
    uint64_t number = value_inspect(old, object, key);
    struct value *value = host_new_value(object, key, old == &immortal ? 1 : number + 1);
    host_enter(&frame);
    bool stored = won(assoc_compare_and_set(store, object, key, old, value, policy));
    host_leave(&frame);
    host_drop(value);
    host_drop(old);
    return stored;
}

struct visit {
    const void *object;
    uint64_t *numbers;
    unsigned keys, entries;
    bool seen[MAX_KEYS];
};

static bool note_entry(void *argument, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    struct visit *visit = argument;
    size_t index = key_index(key);
    CHECK(object == visit->object && index < MAX_KEYS, "X5: a visit invented an entry");
    CHECK(!visit->seen[index], "X5: a visit reported key %p twice", key);
    CHECK(is_assign(policy) == (value == &immortal),
          "X7: a visit paired a value with another's policy");
    uint64_t number = value_inspect(value, object, key);
    if (index < visit->keys)
        visit->numbers[index] = number;
    visit->seen[index] = true;
    visit->entries++;
    return true;
}

unsigned call_visit(const void *object, uint64_t *numbers, unsigned keys)
{
    struct frame frame = {0};
    struct visit visit = {.object = object, .numbers = numbers, .keys = keys};
    for (unsigned i = 0; i < keys; i++)
        numbers[i] = 0;
    host_enter(&frame);
    require_ok(assoc_visit(store, object, note_entry, &visit));
    host_leave(&frame);
    return visit.entries;
}

void call_get_stats(assoc_stats *stats)
{
    stats->size = sizeof *stats;
    require_ok(assoc_get_stats(store, stats));
}

void call_any(void *object, const void *key)
{
    switch (roll(24)) {
    case 0:
        call_get_or_set(object, key, 1, owning_policy());
        break;
    case 1:
        call_increment(object, key, owning_policy());
        break;
    case 2:
        call_take(object, key);
        break;
    case 3:
        call_visit(object, NULL, 0);
        break;
    case 4:
        call_set(object, key, 1, (one_in(8) ? ASSOC_ASSIGN : owning_policy()) | ASSOC_SYSTEM);
        break;
    case 5:
        call_remove_all(object);
        break;
    default:
        call_any_basic(object, key);
    }
}
