#include "calls.h"

assoc_policy owning_policy(void)
{
    static const assoc_policy policies[] = {ASSOC_RETAIN_NONATOMIC, ASSOC_COPY_NONATOMIC,
                                            ASSOC_RETAIN, ASSOC_COPY};
    return PICK(policies);
}

static bool is_counted(assoc_policy policy)
{
    return owns(policy) || weakly(policy);
}

/* Consumes the caller's reference to the value. Keeps the one that the call gives. */
static struct call hold(struct call call)
{
    call_make(&call);
    tally_add(TALLY_CALLS, 1);
    if (weakly(call.policy))
        host_keep_awhile(call.value);
    else
        value_release(call.value == immortal ? NULL : call.value);
    return call;
}

static struct call make(struct call call)
{
    call = hold(call);
    value_release(call.held);
    return call;
}

bool call_set(void *object, const void *key, uint64_t number, assoc_policy policy)
{
    void *value = is_counted(policy) ? value_create(object, key, number) : immortal;
    return make((struct call){CALL_SET, .object = object, key, value, .policy = policy})
        .first_association;
}

void call_clear(void *object, const void *key)
{
    make((struct call){CALL_SET, .object = object, key, .policy = ASSOC_RETAIN});
}

bool call_get(void *object, const void *key)
{
    return make((struct call){CALL_GET, .object = object, key}).result;
}

uint64_t call_get_retained(void *object, const void *key)
{
    return make((struct call){CALL_GET_RETAINED, .object = object, key}).number;
}

void call_remove_all(void *object)
{
    make((struct call){CALL_REMOVE_ALL, .object = object});
}

void call_dispose(void *object)
{
    make((struct call){CALL_DISPOSE, .object = object});
}

uint64_t call_take(void *object, const void *key)
{
    struct call call = make((struct call){CALL_TAKE, .object = object, key});
    CHECK(is_counted(call.result_policy) == (call.result && call.result != immortal),
          "X4: take paired a value with another's policy");
    return call.number;
}

uint64_t call_get_or_set(void *object, const void *key, uint64_t number, assoc_policy policy)
{
    void *value = value_create(object, key, number);
    struct call call =
        make((struct call){CALL_GET_OR_SET, .object = object, key, value, .policy = policy});
    CHECK(call.status == ASSOC_OK || call.result != value, "X2: a value wins and conflicts");
    return call.number;
}

bool call_increment(void *object, const void *key, assoc_policy policy)
{
    struct call old = hold((struct call){CALL_GET_RETAINED, .object = object, key});
    void *value = value_create(object, key, old.held == immortal ? 1 : old.number + 1);
    struct call call =
        make((struct call){CALL_COMPARE_AND_SET, .object = object, key, value, old.held, policy});
    value_release(old.held);
    return call.status == ASSOC_OK;
}

void call_visit_with(void *object, struct visit *visit)
{
    make((struct call){CALL_VISIT, .object = object, .visit = visit});
    for (struct sighting *seen = visit->seen; seen < visit->seen + visit->objects * visit->keys;
         seen++)
        CHECK(!seen->value || is_counted(seen->policy) == (seen->value != immortal),
              "X7: a visit paired a value with another's policy");
}

size_t call_visit(void *object, uint64_t *numbers, unsigned keys)
{
    struct sighting seen[MAX_KEYS];
    struct visit visit = {object_index(object), 1, MAX_KEYS, .seen = seen};
    call_visit_with(object, &visit);
    for (unsigned key = 0; key < keys; key++)
        numbers[key] = seen[key].number;
    return visit.entries;
}

void call_remove_if(void *object, enum verdict (*judge)(size_t object, size_t key))
{
    struct visit visit = {.judge = judge, .parts = object || one_in(2) ? 0 : 1 + roll(5)};
    make((struct call){CALL_REMOVE_IF, .object = object, .visit = &visit});
}

static bool rehome(void *argument, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)argument, (void)key, (void)policy;
    value_at(value)->object = object;
    return true;
}

void call_move(void *from, void *to)
{
    require(make((struct call){CALL_MOVE, .object = from, .to = to}).status == ASSOC_OK);
    require(assoc_visit(store, to, rehome, NULL) == ASSOC_OK);
}

static enum verdict any_verdict_if_hot(size_t object, size_t key)
{
    return object < WIDTHS ? any_verdict(object, key) : VERDICT_KEEP;
}

/* Brings a value back to a key that it has left, as an ABA fault needs. */
static void clear_and_restore(void *object, const void *key)
{
    void *value = hold((struct call){CALL_GET_RETAINED, .object = object, key}).held;
    if (one_in(2))
        call_clear(object, key);
    make((struct call){CALL_SET, .object = object, key, value,
                       .policy = value == immortal ? ASSOC_ASSIGN : ASSOC_RETAIN});
    value_release(value == immortal ? value : NULL);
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

void call_any(void *object, const void *key)
{
    assoc_policy policy = one_in(4) ? ASSOC_WEAK : owning_policy();
    switch (roll(28)) {
    case 0:
        call_get_or_set(object, key, 1, policy);
        break;
    case 1:
        call_increment(object, key, policy);
        break;
    case 2:
        call_take(object, key);
        break;
    case 3:
        call_visit(object, NULL, 0);
        break;
    case 4:
        call_set(object, key, 1, (one_in(8) ? ASSOC_ASSIGN : policy) | ASSOC_SYSTEM);
        break;
    case 5:
        call_remove_all(object);
        break;
    case 6:
        call_remove_if(one_in(64) ? NULL : object, any_verdict_if_hot);
        break;
    case 7:
    case 8:
    case 9:
        call_set(object, key, 1, ASSOC_WEAK);
        break;
    default:
        call_any_basic(object, key);
    }
}
