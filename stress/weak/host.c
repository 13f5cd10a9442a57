#include "host.h"

#include "memory.h"
#include "system.h"
#include "values.h"

#include <history.h>
#include <tiny_tuning.h>

enum { CROWD_THREADS = 10 }; /* no fewer than the library has lanes */
enum { MAX_CALLS = (1 + MACHINE_THREADS) * MAX_STEPS * KEYS + OBJECTS * KEYS };

struct knobs knobs;

static struct history_call calls[MAX_CALLS];
static struct run {
    struct scenario scenario;
    bool explain;
    assoc_store *stores[2];
    bool was_set[OBJECTS][KEYS];
    size_t call_count;
    uint64_t clock;
    struct history_call *calling[MACHINE_ALL_THREADS];
} run;

static void *retain(void *context, void *value)
{
    (void)context;
    system_step();
    value_retain(value);
    return value;
}

static void release(void *context, void *value)
{
    (void)context;
    system_step();
    if (run.calling[machine_self()])
        history_note_release(run.calling[machine_self()], value_read(value));
    value_release(value);
}

static void first_association(void *context, void *object)
{
    (void)context, (void)object;
    run.calling[machine_self()]->first_association = true;
}

static assoc_store *store_of(enum object object)
{
    assoc_store **store = &run.stores[object == A_ELSEWHERE];
    assoc_config config = {.size = sizeof config,
                           .retain = retain,
                           .release = release,
                           .first_association = first_association,
                           .allocate = memory_allocate,
                           .deallocate = memory_deallocate,
                           .flags = run.scenario.reclaimer ? 0 : ASSOC_MANUAL_COLLECT};
    if (!*store)
        CHECK(assoc_store_create(&config, store) == ASSOC_OK, "cannot create a store");
    return *store;
}

static void *address_of(enum object object)
{
    return (void *)(uintptr_t)(1 + object % A_ELSEWHERE);
}

static struct history_call *record(enum history_kind kind, enum object object, unsigned key)
{
    machine_mark_time();
    struct history_call *call = &calls[run.call_count++];
    *call = (struct history_call){.kind = kind,
                                  .thread = machine_self(),
                                  .object = object,
                                  .key = key,
                                  .invoked = ++run.clock};
    return call;
}

static bool note_entry(void *by_key, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    (void)object;
    CHECK((uintptr_t)key < KEYS, "a visit reports a word that is no key");
    struct history_call *call = (struct history_call *)by_key + (uintptr_t)key;
    call->result = value_read(value);
    call->result_policy = policy;
    return true;
}

static void visit(enum object object)
{
    struct history_call *by_key = &calls[run.call_count];
    for (unsigned key = 0; key < KEYS; key++)
        record(HISTORY_VISIT, object, key);
    assoc_visit(store_of(object), address_of(object), note_entry, by_key);
    for (unsigned key = 0; key < KEYS; key++)
        by_key[key].returned = ++run.clock;
}

static void *value_to_set(struct step step, struct history_call *call)
{
    void *value = step.verb == SET_SAME ? retain(NULL, value_newest()) : value_create();
    call->value = value_read(value);
    call->policy = ASSOC_RETAIN | (step.verb == SET_SYSTEM ? ASSOC_SYSTEM : 0);
    run.was_set[step.object][step.key] = true;
    return value;
}

/* Returns what the call gives back. */
static void *make_call(struct step step, struct history_call *call)
{
    assoc_store *store = store_of(step.object);
    void *object = address_of(step.object), *value = NULL, *winner = NULL;
    const void *key = (void *)(uintptr_t)step.key;
    switch (call->kind) {
    case HISTORY_GET:
        return assoc_get(store, object, key);
    case HISTORY_GET_RETAINED:
        return assoc_get_retained(store, object, key);
    case HISTORY_TAKE:
        return assoc_take(store, object, key, &call->result_policy);
    case HISTORY_REMOVE_ALL:
        call->status = assoc_remove_all(store, object);
        return NULL;
    case HISTORY_DISPOSE:
        assoc_dispose(store, object);
        return NULL;
    default:
        value = step.verb == CLEAR ? NULL : value_to_set(step, call);
        call->status = call->kind == HISTORY_SET
                           ? assoc_set(store, object, key, value, call->policy)
                           : assoc_get_or_set(store, object, key, value, call->policy, &winner);
        if (value)
            value_release(value);
        return winner;
    }
}

/* Says whether the call gave back a value. */
static bool call_and_record(struct step step)
{
    static const enum history_kind kinds[] = {
        [SET] = HISTORY_SET,         [SET_SYSTEM] = HISTORY_SET,
        [SET_SAME] = HISTORY_SET,    [CLEAR] = HISTORY_SET,
        [GET] = HISTORY_GET,         [RETAINED] = HISTORY_GET_RETAINED,
        [TAKE] = HISTORY_TAKE,       [GET_OR_SET] = HISTORY_GET_OR_SET,
        [DISPOSE] = HISTORY_DISPOSE, [REMOVE_ALL] = HISTORY_REMOVE_ALL,
    };
    struct history_call *call = record(kinds[step.verb], step.object, step.key);
    run.calling[machine_self()] = call;
    void *result = make_call(step, call);
    run.calling[machine_self()] = NULL;
    call->returned = ++run.clock;
    call->result = value_read(result);
    if (result && step.verb != GET)
        release(NULL, result);
    return result != NULL;
}

static void crowd(struct step step)
{
    step.verb = RETAINED;
    for (unsigned i = 0; i < CROWD_THREADS; i++) {
        call_and_record(step);
        system_begin_thread();
    }
}

/* The history's clock would itself keep the second get from lagging behind the first. */
static void get_both(enum object object)
{
    machine_mark_time();
    if (!assoc_get(store_of(object), address_of(object), (void *)0))
        CHECK(!assoc_get(store_of(object), address_of(object), (void *)1),
              "D1: a thread sees half of a removal");
}

static void perform(const struct step *steps)
{
    system_begin_thread();
    for (const struct step *step = steps; step < steps + MAX_STEPS && step->verb != END; step++) {
        system_step();
        if (step->verb == VISIT)
            visit(step->object);
        else if (step->verb == CROWD)
            crowd(*step);
        else if (step->verb == GET_BOTH)
            get_both(step->object);
        else if (step->verb == COLLECT)
            assoc_collect(store_of(A));
        else if (step->verb == BRIEF_HEAP)
            fake_live_a_brief_heap(
                &(assoc_config){.allocate = memory_allocate, .deallocate = memory_deallocate},
                step->key);
        else if (step->verb == EXIT)
            fake_exit_thread();
        else
            call_and_record(*step);
    }
    fake_exit_thread();
}

void host_set_up(const struct scenario *scenario, bool explain)
{
    system_enter(SETTING_UP);
    memory_reset();
    values_reset();
    run =
        (struct run){.scenario = scenario->drawn ? scenario_draw() : *scenario, .explain = explain};
    knobs.seed = machine_random(UINT16_MAX);
    knobs.hash_mask = machine_random(2) ? ~(uintptr_t)0xfe : 0; /* two tags, or all collide */
    knobs.shrink_floor = machine_random(4) ? UINT16_MAX : 0;
    knobs.patience = machine_random(2) * 3;
    knobs.wear_limit = machine_random(2) ? 1 + machine_random(3) : UINT16_MAX;
    if (run.scenario.harsh) {
        knobs.hash_mask = 0;
        knobs.wear_limit = 1;
        knobs.patience = 0;
    }
    store_of(A);
    perform(run.scenario.setup);
    system_enter(RACING);
}

void host_run_thread(void)
{
    perform(run.scenario.threads[machine_self()]);
}

void host_tear_down(void)
{
    system_enter(TEARING_DOWN);
    system_begin_thread();
    size_t unexplained = 0;
    for (unsigned i = 0; i < 2 && run.stores[i]; i++) {
        assoc_stats stats = {.size = sizeof stats};
        assoc_get_stats(run.stores[i], &stats);
        unexplained += stats.associations;
        if (run.scenario.reclaimer && !fake_refused_a_thread())
            CHECK(stats.retired_bytes == 0, "M3: the reclaimer left work undone");
    }
    for (enum object object = A; object < OBJECTS; object++)
        for (unsigned key = 0; key < KEYS; key++)
            if (run.was_set[object][key])
                unexplained -= call_and_record((struct step){GET, object, key});
    CHECK(history_is_linearizable(calls, run.call_count, run.explain ? stdout : NULL),
          "C1: the calls are not linearizable");
    CHECK(unexplained == 0, "the tables hold an entry that no get finds");
    assoc_store_destroy(run.stores[0]);
    assoc_store_destroy(run.stores[1]);
    values_check_balance();
}
