#include "scenarios.h"

#include <check.h>
#include <err.h>
#include <script/script.h>
#include <string.h>

/* No line wears out; or else all names collide, an insert wears its line out, and nobody waits. */
#define CALM "wear-limit 99, "
#define HARSH "seed 0, wear-limit 2, patience 0, "
/* A hazard pointer is private from the start, and again after one shared get. */
#define PRIVATE CALM "race-reclaimer, private-after 0, "

// clang-format off
static const struct scenario all[] = {
    /* Publication, of values and of tables. */
    {"first-set", "| set a0, set a1 | get a0, get a1 | visit a"},
    {"grow", "set a0 | set b0, set c0, set d0 | get c0, get d0, get a0 | set a0, get b0"},
    {"stats", "set a0 | set b0, fill a4, dispose a | stats, stats"},

    /* A line that is read while later writes change it. */
    {"replace", "set a0 | set a0, set a0 | get a0, get a0 | set a0"},
    {"reuse-cell", "set a1 | clear a1, set a2 | get a2 | get a2, get a1"},
    {"move-key", "fill a3 | remove-all a, set a2, set a0 | get a0 | visit a"},
    {"remove-both", "fill a2 | remove-all a, set a2, set a3 | get-both a | get-both a"},
    {"reuse-line", "set a0 | dispose a, set b0 | get b0 | get b0, get a0"},
    {"reuse-link", "fill a4 | dispose a, set a1, set a1 | get a0 | get a1"},
    {"abandon", "seed 0, set c0, set d0, dispose c | set a0 | set a1 | set b0, get b0"},

    /* A log that is read, by a get or a helper, while its thread goes on to its next write (I20). */
    {"next-log", CALM "fill a2 assign | set a0 assign, set a1 assign, set a0 assign | "
     "get a0, get a1 | get a1, get a0"},
    {"log-elsewhere", CALM "set a0 assign, set b0 assign | set a0 assign, set b0 assign, "
     "set a0 assign | get a0, get a0 | get a0, get a0", .slow = "assoc_pending_read"},
    {"log-renamed", CALM "seed 0, set c0 | set a1 assign, dispose a, set b1 assign | get a1 | get a1",
     .slow = "line->control"},
    {"unlogged-word", CALM "set a1 assign, set a2 assign | set a1 assign, set a2 assign | "
     "get a2, get a1 | set a2 assign, clear a2, set a3 assign"},
    {"helper", CALM "patience 0, fill a2, set b0 | set a0, set b0 | clear a1, get a0 | get a0, get b0"},
    {"two-helpers", CALM "patience 0, fill a3 | set a0, set b0 | take a1, take a0 | take a2, take a0"},

    /* Each change of form. The fourth key takes a small array, the fifth a large one, the sixth
     * a record. */
    {"promote", "fill a3 | set a3, set a4 | get a3, get a0 | set a0, visit a"},
    {"enlarge", "fill a4 | set a4 | get a4, retained a0 | set a0, clear a1"},
    {"to-record", "fill a5 | set a5, set a0 | get a5, get a0 | clear a1, visit a"},
    {"leave-array", "fill a4, clear a1, clear a2, clear a3 | take a0, set a1 | get a0, get a1 | set a2"},
    {"leave-record", "fill a6, clear a1, clear a2, clear a3, clear a4, clear a5 | "
     "clear a0, set a1 | get a0, get a1 | set a2"},
    {"last-two-keys", CALM "fill a6, clear a1, clear a2, clear a3, clear a4, clear a5, set a1 | "
     "sweep-store a0 only, set a2 | sweep-store a1 only"},
    {"shrink-to-nothing", CALM "fill a6, clear a1, clear a2, clear a3, clear a5 | "
     "get a4, sweep-store a0 only, set a2 | clear a4", .slow = "->state"},

    /* An array that is read while later writes change it, for its owner or for the next (I14,
     * I15). */
    {"array-replace", CALM "fill a4 | set a0, set a1, set a0 | get a0 | get a1"},
    {"array-policy", CALM "fill a4 | set a0, set a1 system | sweep-store h0 | sweep-store h0"},
    {"array-system", CALM "fill a4, set a0 system | set a2, set a1 system | remove-all a"},
    {"array-key", CALM "fill a4, clear a2 | clear a1, set a4 | get a1 | get a4"},
    {"array-visit", CALM "fill a4 | set a0, set a1, set a2 | visit a | sweep-store h0"},
    {"reuse-array",
     CALM "fill a4, set b3, set b2, set b1 | dispose a, set b0 | get a0 | get a1, get b0"},
    {"outgrown-array", CALM "fill a4, set b5 system, set b6 system, set b4 system | "
     "set a4, set b7 system | get a0 | sweep-store h0"},
    {"pass-array", CALM "fill a4, fill b3 | dispose a | set b3, set b0 | retained a2"},
    {"retire-array", CALM "fill a4 | dispose a, collect | sweep-store h0 | sweep-store h0"},
    {"frozen-array", HARSH "fill a4, set b0 | set b0, set a0, set a1 | get a0 | set a2"},
    {"frozen-clear", HARSH "fill a4, set b0 | set b0, set a0, set b1, set b2 | clear a0 | set a1"},
    {"tainted-array", "fill a4, set b0 | set a0 | set c0, set d0, set a1 | dispose a, fill a4"},
    {"reuse-key-line", CALM "fill a6 | clear a0, set a6, set a6 | get a0 | get a0"},

    /* The hand-off. */
    {"hand-off", "set a0 | retained a0, retained a0 | set a0, take a0 | retained a0"},
    {"lane-shown", "set a0, retained a0 | retained a0 | clear a0"},
    {"shared-lane",
     "set a0, retained a0, idle, retained a0, idle | retained a0 | clear a0 | retained a0"},
    {"first-readers", CALM "set a0 | retained a0 | retained a0 | retained a0, clear a0"},
    {"stray", "set a0, set b0, set b0 | retained a0 | set b0, clear a0"},
    {"stray-when-busy", CALM "set a0 | retained a0 | set a0, clear a0 | retained a0"},
    {"busy-again", CALM "set a0, retained a0, idle, retained a0 | retained a0 | "
     "set a0, set a0, set a0 | retained a0", .slow = "store_release(steps"},
    {"stray-in-record", "fill a6, retained a0 | retained a0, retained a0 | set a0, set a0, set a0"},
    {"hand-off-in-array", "fill a4 | retained a0, retained a1 | set a0, dispose a"},
    {"hand-off-to-record", "fill a5 | retained a0 | set a5, clear a0"},
    {"hand-off-in-record", "fill a6 | retained a0, retained a1 | set a0, dispose a"},
    {"prune",
     CALM "fill a2 | retained a0, retained a0 | set a1, set a1, clear a0 | retained a1, set a1"},

    /* Private hazard pointers: one is made shared, by one writer or two, and goes private again. */
    {"private", PRIVATE "fill a2 | retained a0, retained a0, retained a1 | clear a0, clear a1"},
    {"two-sharers", PRIVATE "fill a2 | retained a0, retained a1, retained a0, retained a1 | "
     "set a0, set a0 | set a1, set a1"},
    {"private-again", PRIVATE "fill a2, retained a1, idle, retained a1, idle | "
     "retained a0 | clear a1 | clear a0", .slow = "assoc_hazards_share"},
    {"private-late", PRIVATE "fill a2, retained a1, idle, retained a1, idle | "
     "retained a0 | clear a1, clear a0", .slow = "sharers"},
    {"private-exit", PRIVATE "set a0 | retained a0 | clear a0", .slow = "sleep_if_idle"},
    {"private-fiber",
     PRIVATE "set a0 | retained a0 > hop | hop, retained a0, retained a0 | set a0, clear a0"},
    {"no-membarrier", PRIVATE "no-membarrier, set a0 | retained a0, retained a0 | set a0, clear a0"},

    /* A hazard pointer that is used again: for another value, key, object, store or thread. */
    {"next-value", CALM "fill a2 | retained a0, retained a1 | clear a0"},
    {"next-key", CALM "set a2, set a0, share a1 | retained a0, retained a1 | clear a0, clear a1"},
    {"next-object", CALM "set a0, share b0 | retained a0, retained b0 | clear a0, clear b0"},
    {"next-store", CALM "set a0, share a0 elsewhere | "
     "retained a0, retained a0 elsewhere | clear a0, clear a0 elsewhere"},
    {"next-thread", "set a0 | retained a0, exit, retained a0 | retained a0 | set a0"},
    {"fiber", CALM "set a0 | retained a0 > hop | hop, retained a0, retained a0 | set a0, clear a0"},

    /* A weak entry's slot, which is counted or loaded under a hazard pointer. */
    {"weak", "set a0 weak | retained a0, retained a0 | set a0 weak, clear a0 | get a0"},
    {"weak-enters-array", "fill a4 | get a1, get a1 | set a1 weak, set a1 assign, set a1 weak"},
    {"weak-in-array", "fill a3, set a3 weak | get a3, get a3 | dispose a | sweep-store h0"},

    /* Two inserts of one name. */
    {"rival-objects", "set b0 | get-or-set a0 | get-or-set a0 | clear b0, set a1"},
    {"rival-keys", "fill a6 | set a6 | set a6 | take a0"},
    {"rival-spills",
     HARSH "fill a6 | clear a1, set a6 | set a6 | set a7", .slow = "fetch_or("},

    /* Closing and freezing, against writers that are under way. */
    {"close", "set a0, set b0, clear b0 | set b0, get b0 | set c0 | set a0, set a0"},
    {"freeze", "fill a2, set b0 | set b0, set b0 | take a0, set a1 | get a0"},
    {"two-levels", "fill a6, set b0 | set a6, set a6 | set b0, set b0 | set c0"},
    {"two-freezers", HARSH "fill a5, set a5 system, set b0 | remove-all a | set b0 | set b0"},
    {"two-closers", "fill a6 | remove-all a | remove-all a | set a6 system"},
    {"detach", "fill a6, clear a2 | dispose a | set a2, set a0 | set a6, take a1"},
    {"late-successor", HARSH "fill a6, set a0, set a0 | set a0 | dispose a", .slow = "dissolve"},
    {"filter", "fill a5, set a5 system | remove-all a | set a0, get a5 | set a1 system"},
    {"filter-array", "fill a3, set a3 system | remove-all a | set a0, get a3 | set a1 system"},

    /* The trie (I17). A table splits when it is rebuilt for five objects. */
    {"split",
     "set a0, set b0, set c0, set d0 | set e0, set f0 | set g0, get e0 | retained a0, clear b0"},
    {"two-branches", "set a0, set b0, set c0, set d0, set e0, set f0, set g0 | "
     "set a0, set a0 | set b0, set b0, get a0 | set c0, get b0"},
    {"merge", "set a0, set b0, set c0, set d0, set e0, set f0, dispose c, dispose d | "
     "dispose a, dispose b, collect | dispose e, get f0 | set c0"},

    /* Walks, which pin a table and then read it outside any section (I16). */
    {"sweep",
     "fill a2, set b0 | sweep-store a0 only | set a0, set b0, set c0, collect | retained a0"},
    {"safe-sweep", "fill a2, set b0 | safe-sweep a0 only in-parts | set a0, set b0 | retained a0"},
    {"sweep-line",
     CALM "set a0, set c0 | sweep-store h0 | dispose a, set b1, set b2 | set c0, set c0"},
    {"sweep-record",
     "fill a6 | sweep-store a0 only | set a0, set a6, dispose a, collect | sweep-store a1 only"},

    /* Reclamation. */
    {"collect", "fill a6 | set a0, dispose a | get a1, set b0 | collect, collect"},
    {"reclaimer", "race-reclaimer, fill a6, fill b6 | dispose a | get a0, dispose b"},
    {"two-collectors", "race-reclaimer, fill a6, fill b6 | dispose a, collect | dispose b"},
    {"late-collect",
     "race-reclaimer, fill a6, fill b6 | dispose a | get b0, get b0 | dispose b, collect"},
    {"brief-heaps", "get a0 | brief-heap 1 | brief-heap 0, brief-heap 0"},

    {.name = "drawn"},
};
// clang-format on

const struct scenario *scenarios = all;
unsigned scenario_count = COUNT(all);
_Static_assert(COUNT(all) <= MAX_SCENARIOS, "raise MAX_SCENARIOS");

const struct scenario *scenario_named(const char *name)
{
    for (unsigned i = 0; i < scenario_count; i++)
        if (strcmp(scenarios[i].name, name) == 0)
            return &scenarios[i];
    return NULL;
}

void scenarios_choose(const char *text)
{
    static struct scenario own;
    const struct scenario *named = scenario_named(text);
    if (!named && !strchr(text, '|'))
        errx(2, "no scenario \"%s\"; --help lists them", text);
    if (!named)
        script_parse(&(struct script){0}, RELACY, "%s", text);
    own = (struct scenario){text, text};
    scenarios = named ? named : &own;
    scenario_count = 1;
}
