#include "host.h"

#include "check.h"
#include "tally.h"

void *immortal;
static void (*interlude)(enum event event, void *subject);

static void observe(enum event event, void *subject)
{
    tally_add(event, 1);
    if (interlude && event <= ON_DEATH)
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
    config.flags = setup.flags;
    require(assoc_store_create(&config, &store) == ASSOC_OK);
}

static bool count_entry(void *count, void *object, const void *key, void *value,
                        assoc_policy policy)
{
    (void)policy;
    value_inspect(value, object, key);
    ++*(size_t *)count;
    return true;
}

void host_close(void)
{
    assoc_collect(store);
    size_t entries = 0;
    assoc_visit_stopped(store, NULL, count_entry, &entries);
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
    value_pin(immortal, -1);
    value_release(immortal);
    long bytes = tally_total(TALLY_TABLE_BYTES),
         alive = tally_total(ON_BIRTH) - tally_total(ON_DEATH);
    CHECK(!bytes && !alive, "S4: %ld bytes of tables and %ld values have leaked", bytes, alive);
}

void host_report(void)
{
    printf("ok: %ld calls, %ld tables, %ld values freed, %ld references balanced\n",
           tally_total(TALLY_CALLS), tally_total(ON_ALLOCATE), tally_total(ON_DEATH),
           tally_total(ON_COUNT_DOWN));
}
