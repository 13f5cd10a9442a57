#include "catalog.h"

#include <stddef.h>

#define RECORD "set a0, set a1, set a2"
#define FRAIL "wear-limit 4, "

#define ONE_KEY "set a0, warm a0"
#define FULL_SHARD "warm h0, set a0, crowd"
#define FULL_RECORD "seed 3, warm h0, " RECORD ", widen a"

/* Leaves more spare announcements than there are lanes, so that the next two threads share one. */
#define DEEPER " > retained a0 > retained a0 > retained a0 > retained a0 > retained a0"
#define ONE_LANE "set a0, retained a0" DEEPER DEEPER ", exit, set a0, warm a0"

const char *const catalog_states[] = {
    /* No table yet; then a table that has room for two first inserts of one name. */
    "get a0",
    "warm h0, set c0",
    /* A line with one key, and with two, so that a third promotes it. */
    ONE_KEY,
    "warm h0, set a1 system, set a0 copy",
    /* The only free lines are dead ones: another name's, and this name's own. */
    "seed 1, warm h0, set a0, set c0, crowd, dispose c",
    "warm h0, set a0, set c0, dispose a, dispose c",
    /* A record; one with a system entry; one with dead lines, which a clear will end. */
    "warm h0, " RECORD,
    "seed 2, set a0, set a1 system, set a2 assign, warm a0",
    "warm h0, " RECORD ", clear a1, clear a2",
    /* Two dead lines in the home group, which rival inserts can take and give up for ever. */
    "warm h0, set c0, set d0, set e0, dispose c, dispose d",
    /* The next insert rebuilds the shard, or the record. */
    FULL_SHARD,
    FULL_RECORD,
    /* The next removal shrinks the shard. */
    "seed 4, warm h0, set a0, crowd, tip, thin",
    /* The next write finds its line worn out: an object's, a key's, and one with a record. */
    FRAIL "warm h0, set a0, set a1, wear a0",
    FRAIL "seed 5, warm h0, " RECORD ", wear a0",
    FRAIL "warm h0, set a0, set a0, set a1 system, set a2",
    NULL,
};

const char *const catalog_main_states[] = {ONE_KEY, FULL_SHARD, FULL_RECORD, NULL};

const char *const catalog_moves[] = {
    "set a0",
    "set a3 assign",
    "set b0",
    "clear a0",
    "get a0",
    "retained a0",
    "get-or-set a0",
    "cas a0",
    "take a0",
    "remove-all a",
    "dispose a",
    "visit a",
    "stopped",
    "stats",
    "collect",
    /* An address, a cell or a line comes back while the other thread is not looking. */
    "set a0 nonatomic, set a0",
    "clear a0, set a3",
    "dispose a, set b0",
    NULL,
};

const char *const catalog_writes[] = {
    "set a0",       "set a3 copy", "get-or-set b0", "take a0",
    "remove-all a", "dispose a",   "collect",       NULL,
};

const char *const catalog_races[] = {
    /* The hand-off: two readers to pay, two writers to pay one, and readers that share a lane. */
    "warm h0, set a0 | retained a0 | retained a0 | set a0",
    "set a0, warm a0 | get a0 | take a0 | set a0",
    "set a0 | retained a0, exit | retained a0 | clear a0",
    ONE_LANE " | retained a0 | retained a0 | clear a0",
    /* One value in two places, and one address in two places. */
    "set a0, share a1, warm a0 | retained a0 | clear a1 | share a0, clear a0",
    ONE_LANE " | retained a0 | clear a0, set a1, retained a1 | clear a1",
    ONE_LANE " | retained a0 | clear a0, set b0, retained b0 | clear b0",
    "set a0, warm a0 | retained a0 | clear a0, set a0 assign, clear a0",
    "set a0, warm a0 | retained a0, retained a0 | set a0, set a0 copy, retained a0, take a0",
    "set a0, share a1 system, warm a1 | share a1 nonatomic, clear a0 | stopped, visit a",
    /* Callbacks that re-enter. */
    "set a0, set a1, warm a0 | retained a0 > retained a1 > dispose a | set a0 > get a0 | take a1",
    "set a0, warm a0 | dispose a > set a1 > get a0 | retained a0 > set a0",
    "warm h0, " RECORD " | visit a > remove-all a | dispose a > set a0",
    /* A reader on a frozen line, whose successor changes. */
    "warm h0, set a0, crowd | retained a0 | set b0 | set a0",
    "set a0, crowd, warm a0 | retained a0 | set b0, take a0",
    "seed 3, " RECORD ", widen a, warm a0 | retained a0 | set a3, take a0",
    "warm h0, " RECORD " | retained a0 | dispose a | set a0",
    "warm h0, set a0, set a1 | retained a0 | set a2 | clear a0",
    /* Three first inserts of one name, and an insert that a removal lets by. */
    "set c0 | set a0 | set a1 | get-or-set a0",
    "seed 1, set c0, set d0, crowd, dispose c, dispose d | set a0 | set b0 | set a1",
    "set c0, set d0 | set a0 | dispose c, set a1 | get a0, get a1",
    "warm h0, " RECORD ", clear a1 | set a3 | get-or-set a3 | clear a2",
    /* Remove-all is one step, seen from outside. */
    "set a0 assign, set a1 assign | remove-all a | get a0, get a1 | get a1, get a0",
    "set a0 assign, set a1 assign, set a2 system | remove-all a | get a0, get a1 | set a1",
    "set a0 assign, set a1 assign, set a2 assign | dispose a | set a1 | get a0, get a1",
    /* A record's rebuild that meets its shard's, and a relink that meets a relink. */
    FRAIL RECORD ", crowd, wear a0 | set a0 | set b0 | clear a1",
    FRAIL RECORD ", wear a0 | set a0 | remove-all a | stopped",
    RECORD ", clear a1, clear a2 | clear a0 | set a1 | dispose a",
    /* A value's word is reused under a borrowed get, which has no announcement to confirm. */
    "set a0 assign | get a0 | dispose a, set b0 assign",
    "set a0 assign, set a1, set a2 | get a0 | clear a0, set a3 assign, set a0 assign",
    /* A record's word is reused under a reader, and a key moves ahead of a visit. */
    RECORD " | get a0 | dispose a, set a0, set a0",
    RECORD " | stats | dispose a, set a0, set a0",
    RECORD " | visit a | dispose a, set a0, set a0",
    RECORD " | visit a | clear a0, set a3, set a0",
    /* A collection while a call holds a table that has been replaced or detached. */
    "set a0 assign, crowd | get a0 | set b0, set a0, stopped",
    "set a0 assign, set a1, set a2, crowd | get a0 | set b0, dispose a, stopped",
    "set a0 assign, set a1, set a2 | get a0 | remove-all a, stopped",
    "set a0 assign, set a1, set a2 | take a0 | dispose a | stopped",
    /* Reclamation: a table's address comes back, and collect races the reclaimer. */
    FRAIL "manual, set a0, wear a0 | get a0 | set a0, dispose a, set b0, collect",
    RECORD " | take a1 | dispose a, set b0, set b1, set b2",
    FRAIL "race-reclaimer, set a0, wear a0 | set a0 | collect",
    FRAIL "race-reclaimer, set a0, wear a0 | get a0 | set a0, collect",
    /* A second retirement meets a round: at its gathering, and just after its grace period. */
    FRAIL
    "race-reclaimer, set a0, wear a0 | set a0 | get a0 | set a0, set a0, set a0, set a0, collect",
    /* The thread sleeps, is woken, and goes with the last store, while another comes. */
    "manual, race-reclaimer | brief-heap 1 | stats",
    "manual, race-reclaimer | brief-heap 0 | brief-heap 0",
    "manual | brief-heap 1 | brief-heap 1",
    /* There is no thread, and callers stand in for it. */
    "manual, no-thread | brief-heap 1 | brief-heap 1",
    FRAIL "no-thread, set a0, wear a0 | get a0 | set a0, collect",
    /* Statistics, while a table is retired into one bin and freed from another. */
    "manual, " RECORD " | stats | dispose a | collect",
    /* C6: a removal meets a freeze, with no memory of its own. */
    "set a0, set a1, crowd, fail-from 1 | set b0 | take a0 | dispose a",
    FRAIL RECORD ", crowd, wear a0, fail-from 2 | set a0 | set b0 | clear a1",
    NULL,
};
