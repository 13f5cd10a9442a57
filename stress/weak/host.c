#include <tiny_tuning.h>

#include "host.h"

#include "memory.h"
#include "system.h"
#include "values.h"

#include <script/frame.h>
#include <table/invariants.h>

enum { MAX_CALLS = 1024, STORES = 2 };
_Static_assert((int)MAX_THREADS == (int)MACHINE_THREADS,
               "the machine runs every thread of a script");

static struct history_call calls[STORES][MAX_CALLS];
static struct run {
    const struct script *script;
    bool explain;
    assoc_config config;
    assoc_store *stores[STORES];
    struct history histories[STORES];
    _Atomic uint64_t clock;
    bool was_set[STORES][NAMED_OBJECTS][NAMED_KEYS];
} run;

/* A callback's use of a weak entry's slot is a plain access, which the library has to order. */
static void use_slot(void *slot, bool writes)
{
    scheduler_offer_switch();
    memory_use(slot, HERE);
    if (system_is_racing())
        (writes ? machine_write : machine_read)(slot, HERE);
}

static void observe(enum event event, void *subject)
{
    if (event >= ON_BIRTH)
        values_observe(event, subject);
    else if (event != ON_DEATH && system_is_racing())
        frame_observe(event, subject);
    if (event == ON_RETAIN || event == ON_RELEASE)
        scheduler_offer_switch();
    else if (event == ON_WEAK_LOAD || event == ON_WEAK_DESTROY)
        use_slot(subject, event == ON_WEAK_DESTROY);
}

struct runtime runtime = {.observe = observe};

void host_note_verdict(void)
{
    machine_mark_time();
}

static assoc_store *open_store(unsigned which)
{
    if (!run.stores[which]) {
        require(assoc_store_create(&run.config, &run.stores[which]) == ASSOC_OK);
        run.histories[which] =
            (struct history){calls[which], 0, MAX_CALLS, &run.clock, .only_lends = true};
    }
    return run.stores[which];
}

/* The history's clock would itself keep the second get from lagging behind the first. */
static void get_both(void)
{
    if (!assoc_get(store, here.call->object, key_at(0)))
        CHECK(!assoc_get(store, here.call->object, key_at(1)),
              "D1: a thread sees half of a removal");
}

/* Stores `value`, or else a new one, and consumes the reference. What the store does not own
 * outlives the run. */
static struct call make(const struct operation *operation, void *value)
{
    bool which = operation->manner & ELSEWHERE;
    struct frame frame = frame_of(operation);
    frame.call.store = open_store(which);
    frame.call.history = &run.histories[which];
    struct sighting seen[NAMED_OBJECTS * NAMED_KEYS];
    struct visit visit = frame_visit(&frame, NAMED_OBJECTS, NAMED_KEYS, seen);
    frame.call.visit = frame_walks(&frame) ? &visit : NULL;
    if (operation->verb == DO_GET_BOTH)
        frame.call.other = get_both;
    if (frame.call.kind != CALL_OTHER || operation->verb == DO_GET_BOTH)
        machine_mark_time();
    if (verb_stores_a_value(operation->verb)) {
        run.was_set[which][operation->object][operation->key] = true;
        frame.call.value = value ? value : value_create(NULL, NULL, 1);
    }
    if (frame.call.value && !owns(operation->policy)) {
        value_retain(frame.call.value);
        value_pin(frame.call.value, 1);
    }
    call_make(&frame.call);
    value_release(frame.call.value);
    frame_run_nested(&frame);
    frame.call.visit = NULL;
    return frame.call;
}

void host_perform(const struct operation *operation)
{
    scheduler_offer_switch();
    void *shared = operation->verb == DO_SHARE
                       ? make(&(struct operation){.verb = DO_RETAINED}, NULL).held
                       : NULL;
    void *held = make(operation, shared).held;
    if (held)
        scheduler_offer_switch();
    value_release(held);
}

static void perform(const struct program *program)
{
    system_begin_thread();
    FOR_EACH_OPERATION(at, program)
        host_perform(at);
    fake_exit_thread();
}

/* A scenario that limits wear itself also gets names that collide less often. */
static void draw_knobs(const struct script *script)
{
    knobs.seed = machine_random(UINT16_MAX);
    knobs.hash_mask = machine_random(2) ? ~(uintptr_t)0xfe : 0; /* two tags, or all collide */
    if (script->uses[DO_WEAR_LIMIT] && machine_random(2))
        knobs.hash_mask = UINTPTR_MAX;
    if (script->uses[DO_SEED])
        knobs.hash_mask = script->settings[DO_SEED] ? UINTPTR_MAX : 0;
    knobs.shrink_floor = machine_random(4) ? UINT16_MAX : 0;
    knobs.patience = machine_random(2) * 3;
    knobs.wear_limit = machine_random(2) ? 2 + machine_random(3) : UINT16_MAX;
    knobs.private_after = machine_random(2) ? machine_random(3) : UINT16_MAX;
}

static void draw_operation(struct program *program, enum verb verb, unsigned objects, unsigned keys)
{
    struct operation *drawn = &program->operations[program->count++];
    *drawn = (struct operation){verb, machine_random(objects), .manner = ONLY};
    drawn->key = machine_random(keys);
    drawn->policy = ASSOC_RETAIN | (machine_random(5) ? 0 : ASSOC_SYSTEM);
}

static const struct script *draw_script(void)
{
    static const enum verb verbs[] = {DO_SET,      DO_SET,         DO_SET,        DO_SET,
                                      DO_SET,      DO_CLEAR,       DO_GET,        DO_RETAINED,
                                      DO_RETAINED, DO_TAKE,        DO_GET_OR_SET, DO_REMOVE_ALL,
                                      DO_VISIT,    DO_SWEEP_STORE, DO_SAFE_SWEEP, DO_DISPOSE,
                                      DO_STATS,    DO_COLLECT,     DO_EXIT};
    static struct script script;
    script = (struct script){0};
    script.uses[DO_RACE_RECLAIMER] = machine_random(2); /* so that hazard pointers may be private */
    /* Many objects or many keys: with both, the threads would seldom meet. */
    unsigned objects = machine_random(2) ? 1 : 1 + machine_random(NAMED_OBJECTS - 1);
    unsigned keys = objects > 2 ? 2 : 2 + machine_random(NAMED_KEYS - 2);
    for (unsigned filled = keys - machine_random(3), key = 0; key < filled; key++)
        script.setup.operations[script.setup.count++] =
            (struct operation){DO_SET, .key = key, ASSOC_RETAIN};
    for (unsigned i = 1; i < objects; i++)
        draw_operation(&script.setup, DO_SET, objects, keys);
    for (unsigned thread = 0; thread < MAX_THREADS; thread++)
        for (unsigned count = 1 + machine_random(3); count; count--)
            draw_operation(&script.threads[thread], verbs[machine_random(COUNT(verbs))], objects,
                           keys);
    return &script;
}

void host_set_up(const struct script *script, bool explain)
{
    system_enter(SETTING_UP);
    memory_reset();
    pool_reset();
    run = (struct run){.script = script ? script : draw_script(), .explain = explain};
    draw_knobs(run.script);
    run.config = script_configure(run.script);
    run.config.autorelease = NULL;
    run.config.flags |= run.script->uses[DO_RACE_RECLAIMER] ? 0 : ASSOC_MANUAL_COLLECT;
    store = open_store(0);
    perform(&run.script->setup);
    system_enter(RACING);
}

void host_run_thread(void)
{
    perform(&run.script->threads[scheduler_self()]);
}

static void audit(unsigned which)
{
    const char *broken = assoc_broken_invariant(run.stores[which]);
    CHECK(!broken, "%s", broken);
    assoc_stats stats = stats_of(run.stores[which]);
    if (!(run.config.flags & ASSOC_MANUAL_COLLECT) && !fake_refused_a_thread())
        CHECK(stats.retired_bytes == 0, "M3: the reclaimer left work undone");
    struct operation get = {DO_GET, .manner = which ? ELSEWHERE : 0};
    for (get.object = 0; get.object < NAMED_OBJECTS; get.object++)
        for (get.key = 0; get.key < NAMED_KEYS; get.key++)
            if (run.was_set[which][get.object][get.key])
                stats.associations -= make(&get, NULL).result != NULL;
    CHECK(history_is_linearizable(calls[which], run.histories[which].count,
                                  run.explain ? stdout : NULL),
          "C1: the calls are not linearizable");
    CHECK(stats.associations == 0, "the tables hold an entry that no get finds");
    assoc_store_destroy(run.stores[which]);
}

void host_tear_down(void)
{
    system_enter(TEARING_DOWN);
    system_begin_thread();
    for (unsigned which = 0; which < STORES && run.stores[which]; which++)
        audit(which);
    pool_check_balance();
}
