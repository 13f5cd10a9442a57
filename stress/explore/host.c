#include "host.h"

#include "arena.h"
#include "claim.h"
#include "roots.h"
#include "scheduler.h"
#include "shape.h"
#include "steps.h"
#include "trace.h"

#include <runtime/call.h>

enum { CALLS = 2048 };

struct frame {
    struct call call; /* first, so that the runtime's innermost call is a frame */
    const struct operation *operation;
    const struct operation *nested; /* to run in a callback, until it has */
    bool may_wait;
};

static struct history_call calls[CALLS];
static REWOUND _Atomic uint64_t ticks;
REWOUND struct history host_history = {calls, .capacity = CALLS, .clock = &ticks};

static REWOUND const void *at_start[NAMED_OBJECTS][NAMED_KEYS];
static REWOUND void *targets[NAMED_OBJECTS][NAMED_KEYS]; /* each with a reference */
static REWOUND uint8_t widths[OBJECTS];
static REWOUND unsigned object_count = 1, key_count = 1;

/* Callbacks. */

static void run_nested(struct frame *frame)
{
    const struct operation *nested = frame->nested;
    frame->nested = NULL;
    if (nested)
        host_perform(nested);
}

static void on_callback(enum event event, const void *subject)
{
    CHECK(here.call, "C5: a callback runs outside any call");
    CHECK(!fake_in_section(), "C5: a callback runs inside a read-side section");
    struct call *call = here.call;
    bool stored = call->noted && subject != (call->copy ? call->copy : call->value);
    if (event == ON_VISITOR || event == ON_WEAK_LOAD || (event == ON_RETAIN && stored) ||
        (event == ON_RELEASED && call->noted))
        run_nested((struct frame *)call);
    if (event == ON_VISITOR || event == ON_RETAIN || event == ON_RELEASE || event == ON_WEAK_LOAD ||
        event == ON_WEAK_DESTROY)
        scheduler_step(STEP_OTHER);
    if (event == ON_RELEASED && call->noted && call->kind == CALL_DISPOSE)
        call->noted->last_release = history_tick(&host_history);
    if (event == ON_FIRST_ASSOCIATION)
        TRACE("first_association");
}

static void observe(enum event event, void *subject)
{
    if (event == ON_BIRTH) {
        roots_note_offered(subject);
        TRACE("v%lu is made at %lx", value_name(subject), (uintptr_t)subject);
    } else if (event == ON_COUNT_UP || event == ON_COUNT_DOWN) {
        TRACE(event == ON_COUNT_UP ? "retain v%lu -> %lu" : "release v%lu -> %lu",
              value_name(subject), value_references(subject));
    } else if (event != ON_READ && event != ON_DEATH) {
        on_callback(event, subject);
    }
}

bool scheduler_may_wait(void)
{
    return !here.call || ((struct frame *)here.call)->may_wait;
}

/* Calls. */

/* The caller has taken the step that begins it. */
static void make(struct frame *frame, const char *verb)
{
    frame->call.thread = scheduler_self();
    trace_call(verb, ticks + 1);
    call_make(&frame->call);
    TRACE("-- returns at %lu", ticks);
    CHECK(!fake_in_section(), "a call returns inside a read-side section");
}

static unsigned width_of(size_t object)
{
    return widths[object];
}

static enum verdict judge(size_t object, size_t key)
{
    const struct operation *first = ((struct frame *)here.call)->operation;
    return object >= first->object && key >= first->key ? VERDICT_DROP : VERDICT_REPLACE;
}

/* Makes a visit, sweep or rewrite of one object, or of all if that is NULL. */
static void visit(struct frame *frame, struct sighting *seen, enum verb verb)
{
    void *object = frame->call.object;
    bool stopped = verb == DO_STOPPED, rewrites = frame->call.kind == CALL_REWRITE;
    frame->call.visit = &(struct visit){object ? object_index(object) : 0,
                                        object ? 1 : object_count,
                                        key_count,
                                        width_of,
                                        stopped,
                                        .seen = seen,
                                        .judge = judge};
    size_t allocations = arena_totals().allocations, writes = steps_writes();
    scheduler_stop_others(stopped);
    make(frame, scenario_verb(verb));
    scheduler_stop_others(false);
    CHECK(!stopped || (arena_totals().allocations == allocations && steps_writes() == writes),
          "X6: a stopped visit writes, waits or allocates");
    CHECK(!rewrites || arena_totals().allocations == allocations, "G2: a rewrite allocates");
    if (rewrites || (stopped && !object))
        shape_check();
}

static struct frame visit_of(void *object)
{
    return (struct frame){.call = {CALL_VISIT, .object = object, .history = &host_history}};
}

/* A collection, and then a stopped visit of object a alone. */
static void collect_garbage(struct frame *frame, struct sighting *seen)
{
    visit(frame, seen, DO_STOPPED);
    for (size_t i = 0; i < (size_t)object_count * key_count; i++)
        roots_mark(seen[i].value);
    roots_sweep();
    run_nested(frame);
    scheduler_begin_call();
    *frame = visit_of(object_at(0));
    visit(frame, seen, DO_STOPPED);
}

/* Keeps `target` alive in place of the last that was set here. */
static void keep_target(unsigned object, unsigned key, void *target)
{
    void *old = targets[object][key];
    targets[object][key] = target;
    value_release(old);
}

static void let_die(void)
{
    const struct operation *operation = ((struct frame *)here.call)->operation;
    keep_target(operation->object, operation->key, NULL);
}

/* These have no exact result in a race, but they may not harm it, or be harmed by it. */
static void get_stats(void)
{
    CHECK(stats_of(store).retired_bytes <= ARENA_BYTES, "X7: more is retired than there is memory");
}

static void collect(void)
{
    assoc_collect(store);
}

static void live_briefly(void)
{
    fake_live_a_brief_heap(
        &(assoc_config){.allocate = arena_allocate, .deallocate = arena_deallocate},
        key_index(here.call->key));
}

static const struct {
    enum call_kind kind;
    bool offers; /* a new value */
    bool may_wait;
    bool walks, everywhere;
    void (*other)(void);
} meanings[DO_CROWD] = {
    [DO_SET] = {CALL_SET, .offers = true},
    [DO_CLEAR] = {.kind = CALL_SET},
    [DO_GET] = {.kind = CALL_GET},
    [DO_RETAINED] = {.kind = CALL_GET_RETAINED},
    [DO_GET_OR_SET] = {CALL_GET_OR_SET, .offers = true},
    [DO_CAS] = {CALL_COMPARE_AND_SET, .offers = true},
    [DO_CAS_CLEAR] = {.kind = CALL_COMPARE_AND_SET},
    [DO_SHARE] = {CALL_SET, .offers = true},
    [DO_TAKE] = {.kind = CALL_TAKE},
    [DO_REMOVE_ALL] = {.kind = CALL_REMOVE_ALL},
    [DO_DISPOSE] = {.kind = CALL_DISPOSE},
    [DO_VISIT] = {CALL_VISIT, .walks = true},
    [DO_SWEEP] = {CALL_REMOVE_IF, .walks = true},
    [DO_SWEEP_STORE] = {CALL_REMOVE_IF, .walks = true, .everywhere = true},
    [DO_MOVE] = {.kind = CALL_MOVE},
    [DO_DIE] = {CALL_OTHER, .other = let_die},
    [DO_STOPPED] = {CALL_VISIT, .walks = true, .everywhere = true},
    [DO_STATS] = {CALL_OTHER, .other = get_stats},
    [DO_COLLECT] = {CALL_OTHER, .other = collect, .may_wait = true},
    [DO_BRIEF_HEAP] = {CALL_OTHER, .other = live_briefly, .may_wait = true},
    [DO_EXIT] = {CALL_OTHER, .other = fake_exit_thread},
    [DO_REWRITE] = {CALL_REWRITE, .walks = true},
    [DO_REWRITE_STORE] = {CALL_REWRITE, .walks = true, .everywhere = true},
};

static unsigned twin_of(unsigned object)
{
    return object ^ NAMED_OBJECTS / 2;
}

/* G3: a move has its two objects to itself. */
static struct claim claim_of(const struct operation *operation)
{
    enum verb verb = operation->verb;
    if (meanings[verb].everywhere)
        return (struct claim){.objects = UINT64_MAX};
    uint64_t objects = (uint64_t)(meanings[verb].kind != CALL_OTHER) << operation->object;
    if (verb == DO_MOVE)
        objects |= UINT64_C(1) << twin_of(operation->object);
    return (struct claim){objects, .exclusive = verb == DO_MOVE};
}

static void dispatch(struct frame *frame)
{
    enum verb verb = frame->operation->verb;
    unsigned object = frame->operation->object;
    if (verb == DO_MOVE) {
        frame->call.to = object_at(twin_of(object));
        host_expect(twin_of(object), key_count - 1);
    }
    if (meanings[verb].everywhere)
        frame->call.object = NULL;
    struct sighting seen[object_count * key_count];
    if (verb == DO_STOPPED)
        collect_garbage(frame, seen);
    else if (meanings[verb].walks)
        visit(frame, seen, verb);
    else
        make(frame, scenario_verb(verb));
}

/* Stores `value`, if given, and consumes the reference. Returns one that the call gave. A nested
 * operation that found no callback runs afterwards. */
static void *perform(const struct operation *operation, void *value)
{
    enum verb verb = operation->verb;
    scheduler_begin_call();
    if (!value && meanings[verb].offers)
        value = value_create(NULL, NULL, 1);
    if (value && !owns(operation->policy) && !weakly(operation->policy)) {
        value_retain(value);
        value_pin(value, +1); /* as the host must keep what it assigns */
    }
    roots_note_offered(value);
    struct frame frame = {
        {meanings[verb].kind, .object = object_at(operation->object), key_at(operation->key), value,
         .policy = operation->policy, .other = meanings[verb].other, .history = &host_history},
        .operation = operation,
        .nested = operation->nests ? operation + 1 : NULL,
        .may_wait = meanings[verb].may_wait,
    };
    if (frame.call.kind == CALL_COMPARE_AND_SET)
        frame.call.expected = at_start[operation->object][operation->key];

    struct claim claim = claim_of(operation);
    if (claim_try(&claim)) {
        dispatch(&frame);
        claim_end(&claim);
    }
    if (frame.call.kind != CALL_GET_OR_SET)
        roots_check_result(frame.call.result);
    if (weakly(operation->policy) && verb != DO_SHARE)
        keep_target(operation->object, operation->key, value);
    else
        value_release(value);
    run_nested(&frame);
    return frame.call.held;
}

void host_perform(const struct operation *operation)
{
    bool shares = operation->verb == DO_SHARE;
    void *held =
        perform(operation, shares ? perform(&(struct operation){.verb = DO_RETAINED}, NULL) : NULL);
    /* It goes a step later, so that others can leave this reference as the last. */
    if (held)
        scheduler_step(STEP_OTHER);
    value_release(held);
}

/* The beginning and the end of a run, when nothing else is running. */

static size_t refusals(void)
{
    return arena_totals().failures;
}

struct runtime runtime = {observe, .reuses = true, .refusals = refusals};
const bool names_overlap = true;

void host_open(uint64_t flags)
{
    assoc_config config = runtime_config();
    config.forbids = NULL; /* which would keep every set from the fast path */
    config.allocate = arena_allocate;
    config.deallocate = arena_deallocate;
    config.flags = flags;
    runtime.typed = flags & ASSOC_KEY_AS_CONTEXT;
    obituaries = &host_history;
    CHECK(assoc_store_create(&config, &store) == ASSOC_OK, "cannot create the store");
}

void host_expect(unsigned object, unsigned key)
{
    widths[object] = key < widths[object] ? widths[object] : (uint8_t)(key + 1);
    object_count = object < object_count ? object_count : object + 1;
    key_count = key < key_count ? key_count : key + 1;
}

/* A get that stays out of the history. */
static const void *peek(unsigned object, unsigned key)
{
    struct frame frame = {.call = {CALL_GET, .object = object_at(object), key_at(key)}};
    scheduler_begin_call();
    call_make(&frame.call);
    value_release(frame.call.held);
    return frame.call.result;
}

void host_note_start(unsigned object, unsigned key)
{
    at_start[object][key] = peek(object, key);
}

void host_audit(void)
{
    TRACE("-- the audit");
    struct sighting seen[object_count * key_count];
    struct frame frame = visit_of(NULL);
    scheduler_begin_call();
    visit(&frame, seen, DO_STOPPED);
    size_t objects = 0, associations = 0;
    for (unsigned object = 0; object < object_count; object++) {
        size_t before = associations;
        for (unsigned key = 0; key < widths[object]; key++) {
            const void *value = peek(object, key), *shown = seen[object * key_count + key].value;
            CHECK(value == shown || (!shown && value_at(value)->weak_place),
                  "a get and the visit disagree on o%u k%u", object, key);
            associations += value != NULL;
        }
        objects += associations > before;
    }
    assoc_stats stats = stats_of(store);
    CHECK(stats.objects == objects && stats.associations == associations &&
              stats.bytes == arena_totals().bytes,
          "X7: %zu objects, %zu associations and %zu bytes are counted as %zu, %zu and %zu",
          objects, associations, arena_totals().bytes, stats.objects, stats.associations,
          stats.bytes);
    CHECK(!stats.retired_bytes, "M3: %zu bytes stay retired when all should have been freed",
          stats.retired_bytes);
}

static void destroy(void)
{
    assoc_store_destroy(store);
}

void host_close(void)
{
    scheduler_begin_call();
    make(
        &(struct frame){{CALL_OTHER, .other = destroy, .history = &host_history}, .may_wait = true},
        "destroy");
    CHECK(!arena_totals().bytes, "S4: %zu bytes have leaked", arena_totals().bytes);
    arena_check_poison();
    for (unsigned place = 0; place < NAMED_OBJECTS * NAMED_KEYS; place++)
        keep_target(place / NAMED_KEYS, place % NAMED_KEYS, NULL);
    pool_check_balance();
}
