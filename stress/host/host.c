#include "host.h"

void *immortal;
static void (*interlude)(enum event event, void *subject);

static _Atomic(void *) kept[8];

void host_keep_awhile(void *value)
{
    value_release(atomic_exchange(&PICK(kept), value));
}

static void observe(enum event event, void *subject)
{
    tally_add(event, 1);
    bool rewriting = here.call && here.call->kind == CALL_REWRITE; /* and may not call the store */
    if (interlude && event <= ON_DEATH && !rewriting)
        interlude(event, subject);
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    tally_add(TALLY_TABLE_BYTES, (long)size);
    callback_begins(context, ON_ALLOCATE, NULL);
    return runtime.heap->allocate(size, alignment);
}

static void deallocate(void *context, void *block, size_t size, size_t alignment)
{
    (void)alignment;
    callback_begins(context, ON_DEALLOCATE, block);
    runtime.heap->deallocate(block, size);
    tally_add(TALLY_TABLE_BYTES, -(long)size);
}

struct runtime runtime = {.observe = observe};
const bool names_overlap = true;

void host_open(struct host_setup setup)
{
    runtime.heap = setup.heap ? setup.heap : system_heap();
    interlude = setup.interlude;
    tally_reset();
    immortal = value_create(NULL, NULL, UINT64_MAX);
    value_pin(immortal, +1);
    assoc_config config = runtime_config();
    config.allocate = setup.malloc_tables ? NULL : allocate;
    config.deallocate = setup.malloc_tables ? NULL : deallocate;
    runtime.typed = !setup.malloc_tables && one_in(2);
    config.flags = setup.flags | (runtime.typed ? ASSOC_KEY_AS_CONTEXT : 0);
    require(assoc_store_create(&config, &store) == ASSOC_OK);
}

void host_close(void)
{
    check_invariants();
    struct visit rewrite = {.judge = any_verdict}, visit = {.stopped = true};
    call_make(&(struct call){CALL_REWRITE, .visit = &rewrite});
    assoc_collect(store);
    check_invariants();
    call_make(&(struct call){CALL_VISIT, .visit = &visit});
    size_t entries =
        visit.entries + (size_t)(tally_total(ON_WEAK_INIT) - tally_total(ON_WEAK_DESTROY));
    assoc_stats stats = stats_of(store);
    CHECK(stats.associations == entries && (long)stats.bytes == tally_total(TALLY_TABLE_BYTES),
          "X7: %zu associations and %ld bytes are counted as %zu and %zu", entries,
          tally_total(TALLY_TABLE_BYTES), stats.associations, stats.bytes);
    CHECK(stats.retired_bytes == 0 &&
              stats.bytes <= ASSOC_BYTES_FIXED + ASSOC_BYTES_PER_ASSOCIATION * entries,
          "M3: after assoc_collect, %zu bytes, %zu of them retired, for %zu associations",
          stats.bytes, stats.retired_bytes, entries);

    assoc_store_destroy(store);
    store = NULL;
    interlude = NULL;
    for (size_t i = 0; i < COUNT(kept); i++)
        value_release(atomic_exchange(&kept[i], NULL));
    value_pin(immortal, -1);
    value_release(immortal);
    long bytes = tally_total(TALLY_TABLE_BYTES),
         alive = tally_total(ON_BIRTH) - tally_total(ON_DEATH);
    CHECK(tally_total(ON_WEAK_INIT) == tally_total(ON_WEAK_DESTROY), "Y1: a slot has leaked");
    CHECK(!bytes && !alive, "S4: %ld bytes of tables and %ld values have leaked", bytes, alive);
}

void host_report(void)
{
    printf("ok: %ld calls, %ld tables, %ld values freed, %ld references balanced\n",
           tally_total(TALLY_CALLS), tally_total(ON_ALLOCATE), tally_total(ON_DEATH),
           tally_total(ON_COUNT_DOWN));
}
