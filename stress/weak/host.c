#include "host.h"

#include "memory.h"
#include "script.h"
#include "system.h"
#include "values.h"

#include <runtime/call.h>
#include <table/invariants.h>
#include <tiny_tuning.h>

enum { MAX_CALLS = 1024 };

struct knobs knobs;

static struct history_call calls[2][MAX_CALLS];
static struct run {
    struct scenario scenario;
    struct script script;
    bool explain;
    assoc_store *stores[2];
    struct history histories[2];
    _Atomic uint64_t clock;
    bool was_set[OBJECTS][KEYS];
    struct step condemned[MACHINE_THREADS];
    void *newest; /* value */
} run;

/* A callback's use of a weak entry's slot is a plain access, which the library has to order. */
static void use_slot(void *slot, bool writes)
{
    system_step();
    memory_use(slot, HERE);
    if (system_is_racing())
        (writes ? machine_write : machine_read)(slot, HERE);
}

static void observe(enum event event, void *subject)
{
    if (event == ON_RETAIN || event == ON_RELEASE)
        system_step();
    else if (event == ON_WEAK_LOAD || event == ON_WEAK_DESTROY)
        use_slot(subject, event == ON_WEAK_DESTROY);
    else if (event >= ON_BIRTH)
        values_observe(event, subject);
}

struct runtime runtime = {.observe = observe};
const bool names_overlap = true;

static assoc_store *store_of(unsigned object)
{
    unsigned which = object == ELSEWHERE;
    if (!run.stores[which]) {
        assoc_config config = runtime_config();
        config.autorelease = NULL;
        config.forbids = NULL;
        config.allocate = memory_allocate;
        config.deallocate = memory_deallocate;
        config.flags = run.scenario.reclaimer ? 0 : ASSOC_MANUAL_COLLECT;
        require(assoc_store_create(&config, &run.stores[which]) == ASSOC_OK);
        run.histories[which] =
            (struct history){calls[which], 0, MAX_CALLS, &run.clock, .only_lends = true};
    }
    return run.stores[which];
}

static void *value_to_set(struct step step)
{
    run.was_set[step.object][step.key] = true;
    if (step.verb != SET_SAME)
        return run.newest = value_create(NULL, NULL, 1);
    value_retain(run.newest);
    return run.newest;
}

/* Says whether the call gave back a value. */
static bool make(struct step step)
{
    static const enum call_kind kinds[] = {
        [SET] = CALL_SET,         [SET_SYSTEM] = CALL_SET,
        [SET_SAME] = CALL_SET,    [CLEAR] = CALL_SET,
        [GET] = CALL_GET,         [RETAINED] = CALL_GET_RETAINED,
        [TAKE] = CALL_TAKE,       [GET_OR_SET] = CALL_GET_OR_SET,
        [DISPOSE] = CALL_DISPOSE, [REMOVE_ALL] = CALL_REMOVE_ALL,
        [VISIT] = CALL_VISIT,     [SET_WEAK] = CALL_SET,
    };
    size_t object = step.object % ELSEWHERE;
    struct call call = {kinds[step.verb],
                        store_of(step.object),
                        object_at(object),
                        key_at(step.key),
                        .history = &run.histories[step.object == ELSEWHERE],
                        .thread = machine_self()};
    struct sighting seen[KEYS];
    struct visit visit = {object, 1, KEYS, .seen = seen};
    call.visit = step.verb == VISIT ? &visit : NULL;
    machine_mark_time();
    if (step.verb != CLEAR && (call.kind == CALL_SET || call.kind == CALL_GET_OR_SET)) {
        call.value = value_to_set(step);
        call.policy = ASSOC_RETAIN | (step.verb == SET_SYSTEM ? ASSOC_SYSTEM : 0);
    }
    if (step.verb == SET_WEAK) {
        call.policy = ASSOC_WEAK;
        value_retain(call.value);
        value_pin(call.value, 1);
    }
    call_make(&call);
    value_release(call.value);
    if (call.held)
        system_step();
    value_release(call.held);
    return call.result != NULL;
}

static void crowd(struct step step)
{
    step.verb = RETAINED;
    for (unsigned i = 0; i < ASSOC_LANES; i++) {
        make(step);
        system_begin_thread();
    }
}

/* The history's clock would itself keep the second get from lagging behind the first. */
static void get_both(unsigned object)
{
    machine_mark_time();
    if (!assoc_get(store_of(object), object_at(object), key_at(0)))
        CHECK(!assoc_get(store_of(object), object_at(object), key_at(1)),
              "D1: a thread sees half of a removal");
}

static enum verdict judge(size_t object, size_t key)
{
    struct step dead = run.condemned[machine_self()];
    if (object != dead.object || key != dead.key)
        return VERDICT_KEEP;
    machine_mark_time(); /* the history dates the clear from here */
    return VERDICT_DROP;
}

static void remove_if(struct step step)
{
    struct sighting seen[ELSEWHERE * KEYS];
    struct visit visit = {0, ELSEWHERE, KEYS, .seen = seen, .judge = judge};
    run.condemned[machine_self()] = step;
    machine_mark_time();
    call_make(&(struct call){CALL_REMOVE_IF, store_of(0), .visit = &visit,
                             .history = &run.histories[0], .thread = machine_self()});
}

static void perform_step(struct step step)
{
    switch (step.verb) {
    case FILL:
        for (unsigned key = 0; key < step.key; key++)
            make((struct step){SET, step.object, key});
        break;
    case CROWD:
        crowd(step);
        break;
    case GET_BOTH:
        get_both(step.object);
        break;
    case REMOVE_IF:
        remove_if(step);
        break;
    case STATS:
        stats_of(store_of(0));
        break;
    case COLLECT:
        assoc_collect(store_of(0));
        break;
    case BRIEF_HEAP:
        fake_live_a_brief_heap(
            &(assoc_config){.allocate = memory_allocate, .deallocate = memory_deallocate},
            step.key);
        break;
    case EXIT:
        fake_exit_thread();
        break;
    default:
        make(step);
    }
}

static void perform(const struct step *steps)
{
    system_begin_thread();
    for (const struct step *step = steps; step < steps + MAX_STEPS && step->verb != END; step++) {
        system_step();
        perform_step(*step);
    }
    fake_exit_thread();
}

static void draw_knobs(const struct scenario *scenario)
{
    knobs.seed = machine_random(UINT16_MAX);
    knobs.hash_mask = machine_random(2) ? ~(uintptr_t)0xfe : 0; /* two tags, or all collide */
    knobs.shrink_floor = machine_random(4) ? UINT16_MAX : 0;
    knobs.patience = machine_random(2) * 3;
    knobs.wear_limit = machine_random(2) ? 1 + machine_random(3) : UINT16_MAX;
    if (scenario->harsh) {
        knobs.hash_mask = 0;
        knobs.wear_limit = 1;
        knobs.patience = 0;
    } else if (scenario->calm) {
        knobs.hash_mask |= machine_random(2) ? UINTPTR_MAX : 0;
        knobs.wear_limit = UINT16_MAX;
    }
}

void host_set_up(const struct scenario *scenario, bool explain)
{
    system_enter(SETTING_UP);
    memory_reset();
    pool_reset();
    run = (struct run){.scenario = *scenario,
                       .script = scenario->script ? script_parse(scenario->script) : script_draw(),
                       .explain = explain};
    draw_knobs(scenario);
    store_of(0);
    perform(run.script.setup);
    system_enter(RACING);
}

void host_run_thread(void)
{
    perform(run.script.threads[machine_self()]);
}

void host_tear_down(void)
{
    system_enter(TEARING_DOWN);
    system_begin_thread();
    size_t unexplained = 0;
    for (unsigned i = 0; i < 2 && run.stores[i]; i++) {
        const char *broken = assoc_broken_invariant(run.stores[i]);
        CHECK(!broken, "%s", broken);
        assoc_stats stats = stats_of(run.stores[i]);
        unexplained += stats.associations;
        if (run.scenario.reclaimer && !fake_refused_a_thread())
            CHECK(stats.retired_bytes == 0, "M3: the reclaimer left work undone");
    }
    for (unsigned object = 0; object < OBJECTS; object++)
        for (unsigned key = 0; key < KEYS; key++)
            if (run.was_set[object][key])
                unexplained -= make((struct step){GET, object, key});
    for (unsigned i = 0; i < 2; i++)
        CHECK(
            history_is_linearizable(calls[i], run.histories[i].count, run.explain ? stdout : NULL),
            "C1: the calls are not linearizable");
    CHECK(unexplained == 0, "the tables hold an entry that no get finds");
    assoc_store_destroy(run.stores[0]);
    assoc_store_destroy(run.stores[1]);
    pool_check_balance();
}
