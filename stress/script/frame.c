#include <tiny_tuning.h>

#include "frame.h"

#include <check.h>
#include <fake/system.h>

struct knobs knobs;
const bool names_overlap = true;

static const struct operation *running_operation(void)
{
    return ((const struct frame *)here.call)->operation;
}

/* These have no exact result in a race, but they may not harm it, or be harmed by it. */
static void get_stats(void)
{
    CHECK(stats_of(store).retired_bytes <= UINT32_MAX, "X7: more is retired than there is memory");
}

static void collect(void)
{
    assoc_collect(store);
}

static void live_briefly(void)
{
    fake_live_a_brief_heap(
        &(assoc_config){.allocate = host_allocate, .deallocate = host_deallocate},
        running_operation()->key);
}

static const struct {
    enum call_kind kind;
    bool stores, everywhere;
    void (*other)(void);
} meanings[DO_CROWD] = {
    [DO_SET] = {CALL_SET, .stores = true},
    [DO_CLEAR] = {.kind = CALL_SET},
    [DO_GET] = {.kind = CALL_GET},
    [DO_RETAINED] = {.kind = CALL_GET_RETAINED},
    [DO_GET_OR_SET] = {CALL_GET_OR_SET, .stores = true},
    [DO_CAS] = {CALL_COMPARE_AND_SET, .stores = true},
    [DO_CAS_CLEAR] = {.kind = CALL_COMPARE_AND_SET},
    [DO_SHARE] = {CALL_SET, .stores = true},
    [DO_TAKE] = {.kind = CALL_TAKE},
    [DO_GET_BOTH] = {.kind = CALL_OTHER},
    [DO_REMOVE_ALL] = {.kind = CALL_REMOVE_ALL},
    [DO_DISPOSE] = {.kind = CALL_DISPOSE},
    [DO_VISIT] = {.kind = CALL_VISIT},
    [DO_SWEEP] = {.kind = CALL_REMOVE_IF},
    [DO_SWEEP_STORE] = {CALL_REMOVE_IF, .everywhere = true},
    [DO_SAFE_SWEEP] = {CALL_REMOVE_IF, .everywhere = true},
    [DO_MOVE] = {.kind = CALL_MOVE},
    [DO_DIE] = {.kind = CALL_OTHER},
    [DO_STOPPED] = {CALL_VISIT, .everywhere = true},
    [DO_STATS] = {CALL_OTHER, .other = get_stats},
    [DO_COLLECT] = {CALL_OTHER, .other = collect},
    [DO_BRIEF_HEAP] = {CALL_OTHER, .other = live_briefly},
    [DO_FORK] = {.kind = CALL_OTHER},
    [DO_YIELD] = {.kind = CALL_OTHER},
    [DO_HOP] = {CALL_OTHER, .other = fake_hop},
    [DO_EXIT] = {CALL_OTHER, .other = fake_exit_thread},
    [DO_IDLE] = {CALL_OTHER, .other = fake_new_thread},
    [DO_REWRITE] = {.kind = CALL_REWRITE},
    [DO_REWRITE_STORE] = {CALL_REWRITE, .everywhere = true},
};

struct frame frame_of(const struct operation *operation)
{
    enum verb verb = operation->verb;
    return (struct frame){
        {meanings[verb].kind,
         .object = meanings[verb].everywhere ? NULL : object_at(operation->object),
         key_at(operation->key), .policy = operation->policy, .other = meanings[verb].other,
         .thread = scheduler_self()},
        operation,
        operation->nests ? operation + 1 : NULL,
    };
}

bool verb_stores_a_value(enum verb verb)
{
    return meanings[verb].stores;
}

static enum verdict judge(size_t object, size_t key)
{
    const struct operation *first = running_operation();
    if (first->manner & ONLY ? object != first->object || key != first->key
                             : object < first->object || key < first->key)
        return VERDICT_REPLACE;
    host_note_verdict();
    return first->manner & STOP ? VERDICT_STOP : VERDICT_DROP;
}

bool frame_walks(const struct frame *frame)
{
    return frame->call.kind >= CALL_VISIT && frame->call.kind <= CALL_REWRITE;
}

struct visit frame_visit(const struct frame *frame, size_t objects, unsigned keys,
                         struct sighting *seen)
{
    const struct operation *operation = frame->operation;
    const void *object = frame->call.object;
    return (struct visit){
        object ? object_index(object) : 0,
        object ? 1 : objects,
        keys,
        .stopped = operation->verb == DO_STOPPED,
        .seen = seen,
        .judge = judge,
        .parts = operation->manner & IN_PARTS ? 3 : operation->verb == DO_SAFE_SWEEP,
    };
}

void frame_run_nested(struct frame *frame)
{
    const struct operation *nested = frame->nested;
    frame->nested = NULL;
    if (nested)
        host_perform(nested);
}

void frame_observe(enum event event, const void *subject)
{
    struct call *call = here.call;
    CHECK(call, "C5: a callback runs outside any call");
    CHECK(!fake_in_section(), "C5: a callback runs inside a read-side section");
    bool stored = call->noted && subject != (call->copy ? call->copy : call->value);
    if (event == ON_VISITOR || event == ON_WEAK_LOAD || (event == ON_RETAIN && stored) ||
        (event == ON_RELEASED && call->noted))
        frame_run_nested((struct frame *)call);
}

assoc_config script_configure(const struct script *script)
{
    knobs.wear_limit = script_setting(script, DO_WEAR_LIMIT, knobs.wear_limit);
    knobs.patience = script_setting(script, DO_PATIENCE, knobs.patience);
    knobs.private_after = script_setting(script, DO_PRIVATE_AFTER, knobs.private_after);
    if (script->uses[DO_NO_MEMBARRIER])
        fake_refuse_membarrier();
    runtime.typed = script->uses[DO_TYPED];

    assoc_config config = runtime_config();
    config.forbids = NULL; /* which would keep every set from the fast path */
    config.allocate = host_allocate;
    config.deallocate = host_deallocate;
    config.flags = (runtime.typed ? ASSOC_KEY_AS_CONTEXT : 0) |
                   (script->uses[DO_MANUAL] ? ASSOC_MANUAL_COLLECT : 0);
    return config;
}
