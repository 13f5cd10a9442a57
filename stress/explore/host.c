#include "host.h"

#include "arena.h"
#include "roots.h"
#include "scheduler.h"
#include "shape.h"
#include "steps.h"
#include "trace.h"

enum { CALLS = 2048 };

static struct history_call calls[CALLS];
static REWOUND _Atomic uint64_t ticks;
REWOUND struct history host_history = {calls, .capacity = CALLS, .clock = &ticks};

static REWOUND const void *at_start[NAMED_OBJECTS][NAMED_KEYS];
static REWOUND void *targets[NAMED_OBJECTS][NAMED_KEYS]; /* each with a reference */
static REWOUND uint8_t widths[OBJECTS];
static REWOUND unsigned object_count = 1, key_count = 1;
static REWOUND bool may_leak; /* a fork has left other threads behind */

/* Each thread's calls that are under way, innermost first. */
static REWOUND struct running {
    const struct call *call;
    struct running *outer;
} *running[ACTORS];

/* Callbacks. */

static void on_callback(enum event event, const void *subject)
{
    frame_observe(event, subject);
    if (event == ON_VISITOR || event == ON_RETAIN || event == ON_RELEASE || event == ON_WEAK_LOAD ||
        event == ON_WEAK_DESTROY)
        scheduler_step(STEP_OTHER);
    if (event == ON_RELEASED && here.call->noted && here.call->kind == CALL_DISPOSE)
        here.call->noted->last_release = history_tick(&host_history);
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

void host_note_verdict(void)
{
}

bool scheduler_may_wait(void)
{
    const struct operation *operation = here.call ? ((struct frame *)here.call)->operation : NULL;
    return !operation || (operation->verb >= DO_COLLECT && operation->verb <= DO_FORK);
}

/* Calls. */

/* The caller has taken the step that begins it. */
static void make(struct frame *frame)
{
    frame->call.history = &host_history;
    trace_call(frame->operation ? script_verb(frame->operation->verb) : "destroy", ticks + 1);
    size_t helps = steps_helps();
    unsigned membarriers = fake_own_membarriers();
    call_make(&frame->call);
    TRACE("-- returns at %lu", ticks);
    if (frame->operation && !frame->operation->nests) {
        enum call_kind kind = frame->call.kind;
        CHECK((kind != CALL_GET && kind != CALL_GET_RETAINED) || steps_helps() == helps,
              "C3: a get waits for a writer, or finishes its write");
        CHECK(kind != CALL_SET || call_sweeps(&frame->call) ||
                  fake_own_membarriers() - membarriers <= 1,
              "C9: one set calls membarrier more than once");
    }
    CHECK(!fake_in_section(), "a call returns inside a read-side section");
}

static unsigned width_of(size_t object)
{
    return widths[object];
}

static void walk(struct frame *frame, struct sighting *seen)
{
    struct visit visit = frame_visit(frame, object_count, key_count, seen);
    visit.keys_of = width_of;
    frame->call.visit = &visit;
    bool rewrites = frame->call.kind == CALL_REWRITE;
    size_t allocations = arena_totals().allocations, writes = steps_writes();
    scheduler_stop_others(visit.stopped);
    make(frame);
    scheduler_stop_others(false);
    frame->call.visit = NULL;
    CHECK(!visit.stopped || (arena_totals().allocations == allocations && steps_writes() == writes),
          "X6: a stopped visit writes, waits or allocates");
    CHECK(!rewrites || arena_totals().allocations == allocations, "G2: a rewrite allocates");
    if (rewrites || (visit.stopped && !frame->call.object))
        shape_check();
}

/* A collection, and then a stopped visit of object a alone. */
static void collect_garbage(struct frame *frame, struct sighting *seen)
{
    walk(frame, seen);
    for (size_t i = 0; i < (size_t)object_count * key_count; i++)
        roots_mark(seen[i].value);
    roots_sweep();
    frame_run_nested(frame);
    scheduler_begin_call();
    frame->call.object = object_at(0);
    walk(frame, seen);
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

/* M4. A vanished caller's own references become pins, so that they cannot hide a release too many.
 * Memory stops failing, since C6 lets a child wait for it. */
static void become_child(void)
{
    fake_fork();
    history_note_fork(&host_history, scheduler_self());
    arena_plan_failures(0, 0);
    may_leak = true;
    for (unsigned thread = 0; thread < ACTORS; thread++)
        for (; thread != scheduler_self() && running[thread];
             running[thread] = running[thread]->outer)
            if (running[thread]->call->value)
                value_pin(running[thread]->call->value, +1);
}

static bool uses(const struct call *call, const void *object)
{
    return call->kind != CALL_OTHER &&
           (!call->object || call->object == object || call->to == object);
}

/* G3: a move has its two objects to itself. */
static bool may_begin(const struct call *call)
{
    for (unsigned thread = 0; thread < ACTORS; thread++) {
        for (const struct running *each = running[thread]; each; each = each->outer) {
            const struct call *move = call->to ? call : each->call,
                              *other = call->to ? each->call : call;
            if (move->to && (uses(other, move->object) || uses(other, move->to)))
                return false;
        }
    }
    return true;
}

static void dispatch(struct frame *frame)
{
    struct running own = {&frame->call, running[scheduler_self()]};
    running[scheduler_self()] = &own;
    struct sighting seen[object_count * key_count];
    if (frame->operation->verb == DO_STOPPED)
        collect_garbage(frame, seen);
    else if (frame_walks(frame))
        walk(frame, seen);
    else
        make(frame);
    running[scheduler_self()] = own.outer;
}

/* Stores `value`, if given, and consumes the reference. Returns one that the call gave. A nested
 * operation that found no callback runs afterwards. */
static void *perform(const struct operation *operation, void *value)
{
    enum verb verb = operation->verb;
    scheduler_begin_call();
    if (!value && verb_stores_a_value(verb))
        value = value_create(NULL, NULL, 1);
    if (value && !owns(operation->policy) && !weakly(operation->policy)) {
        value_retain(value);
        value_pin(value, +1); /* as the host must keep what it assigns */
    }
    roots_note_offered(value);
    struct frame frame = frame_of(operation);
    frame.call.value = value;
    if (frame.call.kind == CALL_COMPARE_AND_SET)
        frame.call.expected = at_start[operation->object][operation->key];
    if (verb == DO_DIE || verb == DO_FORK)
        frame.call.other = verb == DO_DIE ? let_die : become_child;
    if (verb == DO_YIELD)
        frame.call.other = scheduler_yield;
    if (verb == DO_MOVE) {
        unsigned twin = operation->object ^ NAMED_OBJECTS / 2;
        frame.call.to = object_at(twin);
        host_expect(twin, key_count - 1);
    }

    if (may_begin(&frame.call))
        dispatch(&frame);
    if (frame.call.kind != CALL_GET_OR_SET)
        roots_check_result(frame.call.result);
    if (weakly(operation->policy) && verb != DO_SHARE)
        keep_target(operation->object, operation->key, value);
    else
        value_release(value);
    frame_run_nested(&frame);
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

void host_open(const struct script *script)
{
    assoc_config config = script_configure(script);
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
    struct operation get = {.verb = DO_GET, .object = object, .key = key};
    struct frame frame = frame_of(&get);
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
    struct frame frame = frame_of(&(struct operation){.verb = DO_STOPPED});
    scheduler_begin_call();
    walk(&frame, seen);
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
              (stats.bytes == arena_totals().bytes || may_leak),
          "X7: %zu objects, %zu associations and %zu bytes are counted as %zu, %zu and %zu",
          objects, associations, arena_totals().bytes, stats.objects, stats.associations,
          stats.bytes);
    CHECK(!stats.retired_bytes || may_leak,
          "M3: %zu bytes stay retired when all should have been freed", stats.retired_bytes);
}

static void destroy(void)
{
    assoc_store_destroy(store);
}

void host_close(void)
{
    scheduler_begin_call();
    make(&(struct frame){.call = {CALL_OTHER, .other = destroy}});
    arena_check_poison();
    for (unsigned place = 0; place < NAMED_OBJECTS * NAMED_KEYS; place++)
        keep_target(place / NAMED_KEYS, place % NAMED_KEYS, NULL);
    if (may_leak)
        return;
    CHECK(!arena_totals().bytes, "S4: %zu bytes have leaked", arena_totals().bytes);
    pool_check_balance();
}
