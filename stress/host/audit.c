/* The end of a store's life. */
#include "host.h"

#include "check.h"
#include "tally.h"

static bool count_entry(void *count, void *object, const void *key, void *value,
                        assoc_policy policy)
{
    (void)policy;
    value_inspect(value, object, key);
    ++*(size_t *)count;
    return true;
}

static void audit_statistics(void)
{
    assoc_collect(store);
    size_t entries = 0;
    assoc_visit_stopped(store, NULL, count_entry, &entries);
    assoc_stats stats = {.size = sizeof stats};
    CHECK(assoc_get_stats(store, &stats) == ASSOC_OK, "assoc_get_stats failed");
    CHECK(stats.associations == entries, "X7: %zu associations counted, %zu visited",
          stats.associations, entries);
    CHECK((long)stats.bytes == tally_total(TALLY_TABLE_BYTES),
          "X7: %zu bytes counted, %ld allocated", stats.bytes, tally_total(TALLY_TABLE_BYTES));
    CHECK(stats.retired_bytes == 0 &&
              stats.bytes <= ASSOC_BYTES_FIXED + ASSOC_BYTES_PER_ASSOCIATION * entries,
          "M3: after assoc_collect, %zu bytes, %zu of them retired, for %zu associations",
          stats.bytes, stats.retired_bytes, entries);
}

void host_close(void)
{
    audit_statistics();
    assoc_store_destroy(store);
    store = NULL;
    CHECK(tally_total(TALLY_TABLE_BYTES) == 0, "S4: %ld bytes of tables were not given back",
          tally_total(TALLY_TABLE_BYTES));
    value_audit();
}

void host_report(void)
{
    printf("ok: %ld calls, %ld tables, %ld values freed, %ld references balanced\n",
           tally_total(TALLY_CALLS), tally_total(TALLY_TABLES), tally_total(TALLY_DEATHS),
           tally_total(TALLY_RELEASES));
}
