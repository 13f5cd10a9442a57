#include "catalog.h"

#include <stddef.h>

/* Key 3 is in none of these, so setting it takes TRIO, SMALL and LARGE to their next form. */
#define PAIR "set a0, set a1"
#define TRIO PAIR ", set a2"
#define SMALL TRIO ", set a4"
#define LARGE SMALL ", set a5"
#define RECORD LARGE ", set a6"
/* Object b takes the next spare array of that size. */
#define SMALL_B "set b0, set b1, set b2, set b4"
#define LARGE_B SMALL_B ", set b5"
/* After the first a clear shrinks a record, and after the second it ends one. */
#define THINNED ", clear a1, clear a2, clear a4, clear a5"
#define LAST_KEY THINNED ", clear a6"

/* Without another object the table goes with a, and a's line is not used again. */
#define AND_C ", set c0"

/* A hazard pointer starts private, and is so again after one shared get. With this it never is. */
#define SHARED "private-after 99, "
#define FRAIL "wear-limit 5, "
#define ONE_KEY "set a0, warm a0"
#define WEAK_KEY "set a0 weak, warm a0"
#define FULL_SHARD "warm h0, set a0, crowd"
#define WORN_RECORD "wear-limit 7, seed 1, " RECORD ", wear a0"
#define FULL_RECORD "seed 3, warm h0, " RECORD ", widen a"
#define DEAD_RECORD RECORD LAST_KEY ", clear a0 stalled"
/* A branch over two tables: b alone, and a among enough others to split again. */
#define BRANCH "seed 2, set a0, crowd, set b0"
/* The host keeps four hazard pointers, so that the threads' lie deep in their lanes. Threads 0 and
 * 2 share a lane, either way. */
#define DEEP_LANES "set a0, retained a0 > retained a0 > retained a0 > retained a0, warm a0"

const char *const catalog_states[] = {
    /* No table yet; then a table that has room for two first inserts of one name. */
    "get a0",
    "warm h0, set c0",
    /* A line with one key, and readers that are private, shared, or private in vain. */
    ONE_KEY,
    SHARED ONE_KEY,
    ONE_KEY ", lose-membarrier",
    /* Two keys, and three. Key 0 is NULL, and so takes a new line's last cell. */
    "typed, manual, warm h0, set a2, set a1 system, clear a2, set a0 copy" AND_C,
    "warm h0, " TRIO AND_C,
    /* A weak entry: alive, and dead in an array whose shard is full. */
    "typed, " WEAK_KEY,
    SHARED "warm h0, set a0 weak, set a1 weak, set a2, set a4, die a0, crowd",
    /* The only free lines are dead ones: another name's, and this name's own. */
    "seed 1, no-membarrier, warm h0, set a0, set c0, crowd, dispose c",
    "warm h0, set a0, set c0, set d0, dispose a, dispose c",
    /* Two dead lines in the home group, which rival inserts can take and give up for ever. */
    "warm h0, set c0, set d0, set e0, dispose c, dispose d",
    /* A full array of each size; one with room and a system entry; one that a clear will end. */
    SHARED "warm h0, " SMALL AND_C,
    "typed, seed 2, " LARGE ", warm a0",
    "seed 5, set a1 system, set a2 assign, set a0, set a4, clear a4, warm a0",
    "warm h0, " SMALL ", rewrite a1",
    /* A record with a system entry; one that a clear will shrink; one that a clear will end; and
     * one that is dead. */
    "typed, seed 2, " LARGE ", set a6 system, warm a0",
    SHARED "warm h0, " RECORD THINNED,
    "warm h0, " RECORD LAST_KEY,
    "warm h0, " DEAD_RECORD AND_C,
    /* A busy line: with cells, with an array, and in a record. */
    "warm h0, set a1, set c0, set a0 stalled",
    "manual, warm h0, " SMALL ", set a0 copy stalled",
    "seed 1, warm h0, " RECORD ", set a0 stalled",
    /* A sealed line: with a tainted array, and with a record. Then a tainted array's next line. */
    "warm h0, " SMALL ", set a0 sealed",
    "warm h0, " LARGE ", set a6 sealed" THINNED,
    "warm h0, " SMALL ", set a0 sealed, crowd, tip",
    /* The next insert rebuilds the shard; splits it, with an array; or rebuilds the record. */
    FULL_SHARD,
    "seed 1, warm h0, " SMALL ", crowd",
    FULL_RECORD,
    /* The next removal shrinks the shard. */
    "seed 4, warm h0, set a0, crowd, tip, crowd, tip, thin",
    /* The next write finds its line worn out: with two keys, with an array, or in a record. */
    FRAIL "warm h0, " PAIR ", wear a0",
    FRAIL "warm h0, " SMALL ", clear a2, wear a0",
    WORN_RECORD ", warm h0",
    /* Under a branch, a's table is about to split, and b's to be rebuilt or to go. */
    FRAIL "warm h0, " BRANCH ", wear b0, wear a0",
    NULL,
};

const char *const catalog_main_states[] = {ONE_KEY AND_C, SHARED "warm h0, " SMALL AND_C,
                                           FULL_SHARD, FULL_RECORD, NULL};

const char *const catalog_forms[] = {"get a0", PAIR, TRIO, SMALL, LARGE, RECORD, BRANCH, NULL};

const char *const catalog_moves[] = {
    "set a0",
    "set a3 assign",
    "set a0 weak, die a0",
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
    "sweep-store a0",
    "safe-sweep a0 in-parts",
    "move a",
    "stopped",
    "stats",
    "collect",
    /* An address, a cell, a line or an array comes back while the other thread is not looking. */
    "set a0 nonatomic, set a0",
    "clear a0, set a3",
    ("dispose a, " SMALL_B),
    /* Under a branch, a's table moves up. */
    "dispose b",
    NULL,
};

const char *const catalog_main_moves[] = {
    "set a0",  "set a3 assign", "set b0",    "clear a0", "get a0",        "retained a0", "cas a0",
    "take a0", "remove-all a",  "dispose a", "stopped",  "get-or-set a0", "visit a",     NULL,
};

const char *const catalog_writes[] = {
    "set a0",       "set a3 copy", "get-or-set b0 weak", "take a0",
    "remove-all a", "dispose a",   "sweep a0",           "move a",
    "collect",      NULL,
};

const char *const catalog_rivals[] = {
    "set a0",       "set a3 copy", "get-or-set b0", "take a0",
    "remove-all a", "dispose a",   "collect",       NULL,
};

const char *const catalog_children[] = {
    " | fork",
    " | fork, retained a0, set a0, set a3, idle, retained a0, set b0, clear a1, collect",
    " | fork, dispose a, set a0, set e0, safe-sweep b0",
    " | fork, move a, visit e, remove-all e",
    NULL,
};

const char *const catalog_races[] = {
    /* The hand-off: two readers to pay, two writers to pay one, and readers that share a lane. */
    "warm h0, set a0 | retained a0 | retained a0 | set a0",
    ONE_KEY " | get a0 | take a0 | set a0",
    "set a0 | retained a0, exit | retained a0 | clear a0",
    DEEP_LANES " | retained a0 | clear a0 | retained a0",
    SHARED ONE_KEY " | retained a0 | retained a0 | set a0",
    SHARED ONE_KEY " | get a0 | take a0 | set a0",
    /* A writer has been a reader too, and is ahead of the other in their lane. */
    "warm h0, set a0 | retained a0, clear a0 | retained h0 | retained a0",
    /* A hazard pointer is made shared by two writers at once, and goes private again meanwhile. */
    ONE_KEY " | retained a0, retained a0, retained a0 | set a0, set a0",
    PAIR ", warm a0 | retained a0 | set a0 | clear a1",
    ONE_KEY ", lose-membarrier | retained a0, retained a0, retained a0 | set a0, set a0",
    /* One membarrier serves every private reader, awake or not. */
    ONE_KEY " | idle | idle | set a0",
    /* Two writes put an idle hazard pointer to sleep: as it is posted, and as its neighbour wakes.
     */
    ONE_KEY " | retained a0 | set a0, set a0, set a0",
    SHARED ONE_KEY " | retained a0 | set a0, set a0, set a0",
    DEEP_LANES ", set a0, set a0 | retained a0 | set a0, set a0 | retained a0",
    DEEP_LANES ", set a0 | retained a0, exit, retained a0 | set a0, set a0",
    /* One value in two places, and one address in two places. */
    "set a0, share a1, warm a0 | retained a0 | clear a1 | share a0, clear a0",
    ONE_KEY " | retained a0 | clear a1 | clear a0, set a1, retained a1",
    ONE_KEY " | retained a0 | clear a0, set a0 assign, clear a0",
    ONE_KEY " | retained a0, retained a0 | set a0, set a0 copy, retained a0, take a0",
    "set a0, share a1 system, warm a1 | share a1 nonatomic, clear a0 | stopped, visit a",
    /* A get reads a key and a value from two writes, and a stalled writer owes for just that. */
    SHARED "set a0, share a1, warm a1 | retained a1 > set a1 > yield | clear a1, share a2"
           " | get a1, get a1",
    /* A fiber parks in `retain`, and its thread goes on to another get, or exits. */
    ONE_KEY " | retained a0 > hop | hop, retained a0 | clear a0",
    ONE_KEY " | retained a0 > hop | hop, exit, retained a0 | set a0",
    SHARED ONE_KEY " | retained a0 > hop | hop, retained a0 | clear a0",
    /* A safe sweep's value is replaced, and its address would come back. */
    ONE_KEY " | safe-sweep a0 | clear a0, set a0",
    ONE_KEY " | safe-sweep a0 > set a0 | safe-sweep a0",
    PAIR ", set b0 | safe-sweep a1 stop | set a0, dispose b",
    /* A fork from a callback. */
    PAIR ", warm a0 | dispose a > fork | retained a0",
    PAIR ", warm a0 | retained a0 > fork, set a0 | clear a0",
    /* Callbacks that re-enter. */
    ONE_KEY " | dispose a > set a1 > get a0 | retained a0 > set a0",
    "warm h0, " SMALL " | visit a > remove-all a | dispose a > set a0",
    /* A stray: a reader on a frozen line, whose successor changes. */
    "set a0, crowd, warm a0 | retained a0 | set b0, take a0",
    FULL_RECORD " | retained a0 | set a3, take a0",
    "warm h0, " RECORD " | retained a0 | dispose a, set a0",
    /* And one on a busy line. */
    ONE_KEY " | retained a0 | set a0 | clear a0",
    "warm h0, set a0, set a1 stalled | retained a0 | clear a0",
    /* A reader's lane follows its entry into an array, and into a record. */
    "warm h0, " TRIO " | retained a0 | set a3 | clear a0",
    "seed 1, warm h0, " LARGE " | retained a0 | set a3, clear a0",
    /* Three first inserts of one name, and an insert that a removal lets by. */
    "set c0 | set a0 | set a1 | get-or-set a0",
    "set c0, set d0 | set a0 | dispose c, set a1 | get a0, get a1",
    /* A late insert writes the name in a dead line, just as a dispose takes its last look there. */
    "set c0, set d0 | set a1 | set a0, dispose c, dispose a > set a0",
    /* Remove-all is one step, seen from outside. */
    "set a0 assign, set a1 assign | remove-all a | get a0, get a1 | get a1, get a0",
    "set a0 assign, set a1 assign, set a2 system, set a4 | remove-all a | get a0, get a1 | set a1",
    "set a0 assign, set a1 assign, set a2 assign, set a4 assign | dispose a | set a1 | get a0, get "
    "a1",
    "seed 1, " LARGE ", set a6 system | remove-all a | set a1, get a0",
    /* A stalled writer's array: a helper finishes the write, and the array is written again,
     * or let go by a dispose, a last clear, a remove-all or a move, while b wants one. */
    SMALL ", crowd | set a0 | set b0, set a1, set a0",
    SMALL ", crowd | set a0 | set b0, dispose a, " SMALL_B,
    SMALL AND_C " | set a0 | dispose a, " SMALL_B,
    SMALL " | set a0 | set a1, " SMALL_B,
    SMALL ", clear a1, clear a2, clear a4 | set a3 | clear a0, clear a3, " SMALL_B,
    SMALL " | set a0 | remove-all a, " SMALL_B,
    LARGE ", clear a1, clear a2 | set a0 | set a3, " LARGE_B,
    /* A helper stalls too. A sweep, which is in no section, must not be one. */
    SMALL ", set a0 stalled | clear a1 | dispose a, " SMALL_B,
    "set a0 assign, set c0 assign | clear a0 | set a0 assign, set c0 assign | set c0 assign",
    "manual, " SMALL " | sweep-store h0 | set a0, dispose a, collect",
    /* A stalled reader's array becomes b's; and the same through a frozen line. */
    "seed 1, " LARGE ", warm a0 | get a0, get a4 | dispose a, " LARGE_B,
    SMALL " | visit a | set a3, " SMALL_B,
    SMALL ", crowd | get a0 | set b0, dispose a, " SMALL_B,
    "set c0, " SMALL ", set a0 assign, crowd | get a0 | set b0, dispose a, " SMALL_B,
    /* A successor shares its arrays: with the writers that follow, and with one that loses. */
    SMALL ", crowd | clear a0 | set b0, set a0, set a1",
    SMALL ", crowd | clear a1 | set c4, set a3, set c2, set c0, set c5",
    SMALL ", crowd | cas a0 | set b0, set a1, set a1",
    SMALL ", crowd | remove-all a | set b0, set a1 system, set a1 system",
    FRAIL SMALL ", wear a0 | set a0 | set a1, set a2",
    /* A spare array passes between threads, having never been linked. */
    TRIO ", set b0, set b1, set b2 | set a3 | clear a0, set b3",
    /* Two tables of a shard are replaced at once; a table moves up as it splits, or is rebuilt. */
    FRAIL BRANCH ", wear a0, wear b0 | set a0 | set b0, get a0",
    FRAIL BRANCH ", wear a0 | set a0 | dispose b, set b0, stopped",
    FRAIL BRANCH ", disperse, wear b0 | set b0 | dispose a, collect",
    /* A line of a closed table empties before a split counts the shares, and fills after. */
    "seed 1, set b0, crowd | set a0 | dispose b | set b0",
    /* A branch that is left alone under another stays where it is. */
    FRAIL BRANCH ", wear a0, tip | get a0 | dispose b",
    /* A record's rebuild meets its shard's, or a remove-all. */
    WORN_RECORD ", crowd | set a0 | set b0, clear a1",
    WORN_RECORD " | set a0 | remove-all a, stopped",
    /* Two calls take a dead record off its line, which has a live one by then. */
    DEAD_RECORD " | clear a0 | " RECORD,
    /* A weak set rebuilds a record, and sweeps it. */
    "seed 3, set a0 weak, set a1 weak, set a2, set a4, set a5, set a6, widen a, die a0"
    " | set a3 weak | set a0 weak, die a1",
    "typed, set a0 weak, set a1, set a2, set a4, set a5, set a6, set a1 sealed, die a0"
    " | cas a1 weak | get-or-set a0",
    /* A value's word is reused under a borrowed get, which has no hazard pointer to confirm. */
    "set a0 assign" AND_C " | get a0 | dispose a, set b0 assign",
    TRIO ", set a0 assign | get a0 | clear a0, set a3 assign, set a0 assign",
    SMALL ", set a0 assign | get a0 | clear a0, set a3 assign, set a0 assign",
    RECORD ", set a0 assign | get a0 | clear a0, set a3 assign, set a3 assign",
    /* A link's word is reused under a reader, and a key moves ahead of a visit. */
    SMALL AND_C " | get a0 | dispose a, set a1, set a1",
    SMALL AND_C " | stats | dispose a, set a1, set a1",
    SMALL AND_C " | visit a | dispose a, set a1, set a1",
    "seed 1, " RECORD " | visit a | clear a0, set a3, set a0",
    /* A collection while a call holds a table that has been replaced or detached. */
    "set a0 assign, crowd | get a0 | set b0, set a0, stopped",
    SMALL ", set a0 assign, crowd | get a0 | set b0, dispose a, stopped",
    RECORD ", set a0 assign | get a0 | remove-all a, stopped",
    "seed 1, " RECORD ", set a0 assign | take a0 | dispose a | stopped",
    /* A target dies under each call that reads it, and its slot or its address comes back. */
    WEAK_KEY " | get a0 | die a0 | clear a0",
    WEAK_KEY " | retained a0 | set a0 weak, set a0 weak",
    WEAK_KEY " | cas a0 | die a0 | set a0",
    WEAK_KEY " | cas-clear a0 | die a0, set a0 assign",
    WEAK_KEY " | take a0 | die a0 | retained a0",
    WEAK_KEY " | take a0 | set a0 weak, set a0 weak",
    WEAK_KEY " | get-or-set a0 weak | die a0, get-or-set a0",
    WEAK_KEY " | visit a | die a0, set a0",
    WEAK_KEY ", die a0 | retained a0 | set a0 weak, die a0",
    WEAK_KEY ", crowd | retained a0 | set b0, set a0",
    WEAK_KEY " | retained a0 > dispose a | retained a0 > die a0",
    "set a1, set a0, share a1 weak, warm a1 | retained a1 | remove-all a",
    WEAK_KEY " | sweep a0 | share a0 weak",
    WEAK_KEY " | sweep a0 | share a0",
    "set a0, warm a0 | sweep a0 | share a0 weak",
    "set a0, share a1 | sweep a1 > set a1 weak | die a1, share a1",
    /* A sweep keeps its place, by a pin, while its table is replaced, split or moved up. */
    WEAK_KEY " | sweep a5 | die a0, set a0 weak",
    FULL_SHARD " | sweep-store a0 | set b0, set a0",
    "seed 1, " SMALL ", crowd | sweep-store b0 | set b0, set a1",
    BRANCH ", disperse | sweep-store b0 | dispose a, set a0",
    FULL_RECORD " | sweep a5 | set a3, set a0",
    "seed 1, " RECORD " | sweep a4 > dispose a | sweep a5",
    "manual, " PAIR " | sweep-store a1 > collect | dispose a, set b0",
    /* A sweep empties a record that was an array when it looked, or that is being shrunk. */
    "seed 2, " LARGE ", fail-once 2 | sweep a0, set a1 | set a3, clear a1, clear a2, clear a3, "
    "clear a4, clear a5",
    "seed 2, " LARGE ", fail-once 2 | sweep a0 | set a3, clear a1, clear a3, clear a2, clear a4, "
    "clear a5, set a1",
    RECORD ", rewrite a1 | sweep a0, set a3 | collect",
    /* A move meets its table's rebuild and its record's shrink, and is refused memory part-way. */
    "seed 1, " SMALL ", set b0, crowd | move a | set c0, set b0",
    "manual, seed 1, " RECORD THINNED " | move a | collect",
    "seed 1, " RECORD ", fail-from 2 | move a, set e0 | " SMALL_B,
    /* Reclamation: a table's address comes back, and collect races the reclaimer. */
    FRAIL "manual, set a0, wear a0 | get a0 | set a0, dispose a, set b0, collect",
    "seed 1, " RECORD " | take a1 | dispose a, " LARGE_B ", set b6",
    FRAIL "race-reclaimer, set a0, wear a0 | set a0 | collect",
    FRAIL "race-reclaimer, set a0, wear a0 | get a0 | set a0, collect",
    /* The thread sleeps, is woken, and goes with the last store, while another comes. */
    "manual, race-reclaimer | brief-heap 1 | stats",
    "manual, race-reclaimer | brief-heap 0 | brief-heap 0",
    "manual | brief-heap 1 | brief-heap 1",
    /* There is no thread, and callers stand in for it. */
    "manual, no-thread | brief-heap 1 | brief-heap 1",
    FRAIL "no-thread, set a0, wear a0 | get a0 | set a0, collect",
    /* Statistics, while a table is retired into one bin and freed from another. */
    "manual, " RECORD " | stats | dispose a | collect",
    /* A rewrite has emptied a record, or thinned one that a visit has no memory to list. */
    RECORD ", " SMALL_B ", rewrite-store a0 | set a0 | get-or-set b0",
    "seed 1, " RECORD ", rewrite a4, fail-once 0 | visit a | visit a",
    /* C6: a removal meets a freeze, with no memory of its own. */
    "set a0, set a1, crowd, fail-from 1 | set b0 | take a0 | dispose a",
    /* And it shrinks or ends a record whose line is sealed. */
    LARGE ", set a6 sealed" THINNED ", fail-from 1 | clear a0, clear a6 | get a0",
    LARGE ", fail-from 2 | set a6 | clear a0, dispose a",
    NULL,
};

const char *const catalog_long_races[] = {
    PAIR ", warm a0 | retained a0 > retained a1 > dispose a | set a0 > get a0 | take a1",
    "warm h0, " RECORD " | retained a0 | dispose a | set a0",
    /* A second retirement meets a round: at its gathering, and just after its grace period. */
    "wear-limit 2, race-reclaimer, set a0 assign | set a0 assign | get a0"
    " | set a0 assign, set a0 assign, collect",
    /* Three builders take turns at one table. */
    FULL_SHARD " | set b0 | set c0 | set d0",
    /* A tainted array goes through a second rebuild. */
    FRAIL SMALL
    ", crowd | set a0 | set b0, set b0, set b0, set b0, set b0, set b0 | dispose a, " SMALL_B,
    /* The trie changes under a third thread; and two branches deep. */
    FRAIL BRANCH ", wear a0, wear b0 | set a0 | set b0 | get a0, get b0",
    FRAIL BRANCH ", wear a0 | set a0 | dispose b, set b0 | stopped",
    FRAIL BRANCH ", wear a0 | set a0 | set a1 | dispose b",
    FRAIL BRANCH ", wear a0, tip, wear a0 | set a0 | dispose b | stats",
    FRAIL BRANCH ", disperse, wear b0 | set b0 | dispose a | collect",
    FRAIL BRANCH ", wear a0, tip, wear a0 | set a0 | sweep-store b0",
    FULL_SHARD " | sweep-store a0 | sweep-store b0 | set b0",
    WORN_RECORD ", crowd | set a0 | set b0 | clear a1",
    WORN_RECORD " | set a0 | remove-all a | stopped",
    /* A record's last key goes under two other calls; and a removal has no memory of its own. */
    RECORD LAST_KEY " | clear a0 | set a1 | dispose a",
    DEAD_RECORD ", crowd, fail-from 1 | set b0 | clear a0 | set a0",
    WORN_RECORD ", crowd, fail-from 2 | set a0 | set b0 | clear a1",
    /* Rival inserts, in a full shard and in a record. */
    "seed 1, set c0, set d0, crowd, dispose c, dispose d | set a0 | set b0 | set a1",
    "seed 1, " RECORD ", clear a1 | set a3 | get-or-set a3 | clear a2",
    /* A reader is left on a frozen line; and its value's address comes back on another object. */
    FULL_SHARD " | retained a0 | set b0 | set a0",
    ONE_KEY " | retained a0 | clear b0 | clear a0, set b0, retained b0",
    /* A fork meets the reclaimer. */
    "race-reclaimer, " RECORD " | dispose a | fork, " RECORD ", dispose a, collect",
    /* A fork meets a move whose lines another thread is freezing. */
    "seed 1, " SMALL ", crowd | move a | set b0 | fork, dispose a, visit e",
    NULL,
};

const char *const catalog_deep_races[] = {
    /* A busy control word comes back under a reader: over another key, or under another name (I20).
     */
    "set a1 assign, set a2 assign | get a2 | set a1 assign, clear a2, set a3 assign, set a1 assign",
    "set c0 | get a1 | set a1 assign, dispose a, set b1 assign",
    "set c0 | sweep a1 | set a1 assign, dispose a, set b1 assign",
    RECORD ", clear a1 | get a1 | set a1 assign, clear a1, set a3 assign",
    NULL,
};
