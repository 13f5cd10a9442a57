#include <tiny_tuning.h>

#include "run.h"

#include "arena.h"
#include "host.h"
#include "roots.h"
#include "shape.h"
#include "snapshot.h"
#include "steps.h"
#include "trace.h"
#include "verdict.h"

#include <handoff/hazard.h>
#include <limits.h>
#include <runtime/ledger.h>

enum { MAX_WEAR = 10, OUT_OF_REACH = MAX_CHOICES };

static const struct script *prepared;
static const char *start;
static struct operation warm_up;
static struct run_totals totals;

static bool allocates(const struct operation *operation)
{
    size_t allocations = arena_totals().allocations;
    host_expect(operation->object, operation->key);
    host_perform(operation);
    return arena_totals().allocations != allocations;
}

/* Makes the calls of `brink` up to the first that allocates, and returns that one unmade. */
static struct operation approach(const struct operation *brink)
{
    bool objects = brink->verb == DO_CROWD || brink->verb == DO_THIN;
    bool keys = brink->verb == DO_WIDEN;
    struct operation call = *brink;
    call.verb = brink->verb == DO_THIN ? DO_DISPOSE : DO_SET;
    if (objects || keys)
        call.policy = ASSOC_ASSIGN;
    unsigned count = objects ? OBJECTS - NAMED_OBJECTS
                     : keys  ? HISTORY_KEYS - NAMED_KEYS
                             : MAX_WEAR;
    for (unsigned i = 0; i < count; i++) {
        call.object = objects ? NAMED_OBJECTS + i : call.object;
        call.key = keys ? NAMED_KEYS + i : call.key;
        if (objects && !shape_is_near_a(call.object))
            continue;
        snapshot_save(SNAPSHOT_BRINK);
        if (allocates(&call)) {
            snapshot_restore(SNAPSHOT_BRINK);
            return call;
        }
    }
    FAIL("the set-up finds no brink: nothing in %u calls allocates", count);
}

static void disperse(void)
{
    for (unsigned object = NAMED_OBJECTS; object < OBJECTS; object++)
        if (shape_is_near_a(object))
            host_perform(&(struct operation){.verb = DO_DISPOSE, .object = object});
}

static void warm_thread(void)
{
    host_perform(&warm_up);
    assoc_hazard_prepare(prepared->uses[DO_MANUAL] ? MANUAL_STORE : ORDINARY_STORE);
}

static unsigned in_order(const struct choice *choice)
{
    return (unsigned)__builtin_ctz(choice->runnable);
}

static void warm_threads(unsigned object, unsigned key)
{
    warm_up = (struct operation){.verb = DO_RETAINED, .object = object, .key = key};
    scheduler_race(prepared->thread_count, warm_thread, in_order);
}

/* A stalled writer's thread never calls again, so its log stands. */
static void hold_up(const struct operation *operation)
{
    steps_hold_up(operation->manner & (SEALED | STALLED));
    host_perform(operation);
    steps_end_hold_up();
    if (operation->manner & STALLED && operation->verb == DO_SET)
        fake_new_thread();
}

static void set_up(const struct program *setup)
{
    struct operation held_back = {.verb = DO_GET};
    FOR_EACH_OPERATION(at, setup) {
        if (at->manner & (SEALED | STALLED))
            hold_up(at);
        else if (at->verb < DO_CROWD)
            host_perform(at);
        else if (at->verb < DO_TIP)
            held_back = approach(at);
        else if (at->verb == DO_TIP)
            allocates(&held_back);
        else if (at->verb == DO_DISPERSE)
            disperse();
        else if (at->verb == DO_WARM)
            warm_threads(at->object, at->key);
        else if (at->verb == DO_NO_THREAD)
            fake_refuse_threads();
        else if (at->verb == DO_LOSE_MEMBARRIER)
            fake_refuse_membarrier();
        else
            arena_plan_failures(at->key, at->verb == DO_FAIL_ONCE ? 1 : UINT_MAX);
    }
}

static void for_each_key(const struct program *program,
                         void (*action)(unsigned object, unsigned key))
{
    for (unsigned i = 0; i < program->count; i++)
        if (program->operations[i].verb <= DO_TAKE)
            action(program->operations[i].object, program->operations[i].key);
}

void run_prepare(const struct script *scenario)
{
    prepared = scenario;
    start = "not built yet";
    totals.scenarios++;
    snapshot_restore(SNAPSHOT_PRISTINE);
    trace_clear();
    knobs = (struct knobs){.patience = 1, .wear_limit = OUT_OF_REACH, .shrink_floor = 1};
    shape_choose_hash(script_setting(scenario, DO_SEED, 0));
    host_open(scenario);
    if (scenario->uses[DO_RACE_RECLAIMER])
        scheduler_race_reclaimer();

    for_each_key(&scenario->setup, host_expect);
    for (unsigned thread = 0; thread < scenario->thread_count; thread++)
        for_each_key(&scenario->threads[thread], host_expect);
    set_up(&scenario->setup);
    for (unsigned thread = 0; thread < scenario->thread_count; thread++)
        for_each_key(&scenario->threads[thread], host_note_start);
    scheduler_begin_call(); /* lets the reclaimer finish */
    start = shape_draw();
    verdict_start(&host_history);
    snapshot_save(SNAPSHOT_START);
}

static void run_thread(void)
{
    const struct program *program = &prepared->threads[scheduler_self()];
    FOR_EACH_OPERATION(at, program)
        host_perform(at);
}

void run_schedule(chooser *choose)
{
    snapshot_restore(SNAPSHOT_START);
    trace_clear();
    roots_begin_race();
    struct arena_totals before = arena_totals();
    unsigned membarriers = fake_membarriers();
    scheduler_race(prepared->thread_count, run_thread, choose);
    totals.with_membarrier += fake_membarriers() > membarriers;
    CHECK(!fake_membarriers() || !(prepared->uses[DO_MANUAL] || prepared->uses[DO_NO_MEMBARRIER]),
          "C8: membarrier is called for a manual store, or though the system has none");
    totals.schedules++;
    totals.with_allocation += arena_totals().allocations > before.allocations;
    totals.with_failed_allocation += arena_totals().failures > before.failures;

    /* This removes the dead weak entries, and adds the live ones to the history. */
    if (pool_weak_references())
        host_perform(&(struct operation){.verb = DO_SWEEP_STORE, .object = OBJECTS});
    if (prepared->uses[DO_MANUAL] || fake_refused_a_thread())
        host_perform(&(struct operation){.verb = DO_COLLECT});
    host_audit();
    if (prepared->uses[DO_REWRITE] || prepared->uses[DO_REWRITE_STORE])
        host_perform(&(struct operation){.verb = DO_REWRITE_STORE, .key = 1});
    verdict_check(&host_history);
    host_close();
}

const char *run_start(void)
{
    return start;
}

const struct script *run_scenario(void)
{
    return prepared;
}

struct run_totals run_totals(void)
{
    return totals;
}
