#include "remove_if.h"

#include "system.h"

static struct pass {
    struct step dead;
    struct sighting seen[OBJECTS][KEYS];
    void *condemned;
    bool cleared;
} passes[MACHINE_ALL_THREADS];

static bool is_dead(void *argument, void *object, const void *key, void *value, assoc_policy policy)
{
    struct pass *pass = argument;
    size_t o = object_index(object), k = key_index(key);
    CHECK(o < OBJECTS && k < KEYS && pool_address((uintptr_t)value),
          "G1: a sweep shows object %p, key %p, value %p", object, key, value);
    system_step();
    if (pass->seen[o][k].value)
        return false;
    pass->seen[o][k] = (struct sighting){value, value_name(value), .policy = policy};
    if (o != pass->dead.object || k != pass->dead.key)
        return false;
    pass->condemned = value;
    return true;
}

/* A sweep releases an owned value only if it has displaced it. */
void remove_if_observe(void *value)
{
    passes[machine_self()].cleared |= value == passes[machine_self()].condemned;
}

static struct history_call *add(struct history *history, struct history_call call)
{
    CHECK(history->count < history->capacity, "too many calls");
    history->calls[history->count] = call;
    return &history->calls[history->count++];
}

void remove_if_make(assoc_store *on, struct step step, struct history *history,
                    bool was_set[OBJECTS][KEYS])
{
    struct pass *pass = &passes[machine_self()];
    *pass = (struct pass){.dead = step};
    machine_mark_time();
    struct history_call call = {CALL_VISIT, machine_self(), .invoked = history_tick(history)};
    assoc_remove_if(on, NULL, is_dead, pass);
    call.returned = history_tick(history);

    for (call.object = 0; call.object < ELSEWHERE; call.object++)
        for (call.key = 0; call.key < KEYS; call.key++)
            if (was_set[call.object][call.key] || pass->seen[call.object][call.key].value) {
                struct history_call *read = add(history, call);
                read->result = pass->seen[call.object][call.key].name;
                read->result_policy = pass->seen[call.object][call.key].policy;
            }
    if (!pass->condemned)
        return;
    struct history_call *clear = add(history, call);
    clear->kind = CALL_COMPARE_AND_SET;
    clear->object = step.object;
    clear->key = step.key;
    clear->expected = value_name(pass->condemned);
    clear->status = pass->cleared ? ASSOC_OK : ASSOC_CONFLICT;
    history_note_release(clear, clear->expected);
}
