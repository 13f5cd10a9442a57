#include "scenarios.h"

#include <string.h>

// clang-format off
const struct scenario scenarios[] = {
    /* Publication, of values and of tables. */
    {"first-set", "| set a0, set a1 | get a0, get a1 | visit a"},
    {"grow", "set a0 | set b0, set c0, set d0 | get c0, get d0, get a0 | set a0, get b0"},
    {"stats", "set a0 | set b0, set a1, set a2, dispose a | stats, stats"},

    /* A line that is read while later drafts write it. */
    {"replace", "set a0 | set a0, set a0 | get a0, get a0 | set a0"},
    {"reuse-cell", "set a1 | clear a1, set a2 | get a2 | get a2, get a1"},
    {"move-key", "fill a2 | remove-all a, set a2, set a0 | get a0 | visit a"},
    {"remove-both", "fill a2 | remove-all a, set a2, set a3 | get-both a | get-both a"},
    {"reuse-line", "set a0 | dispose a, set b0 | get b0 | get b0, get a0"},
    {"reuse-link", "fill a3 | dispose a, set a1, set a1 | get a0 | get a1"},
    {"abandon", "fill a2 | set a0 | clear a1, set a0"},

    /* Each change of form. The third key takes a small array, the fourth a large one, the fifth
     * a record. */
    {"promote", "fill a2 | set a2, set a3 | get a2, get a0 | set a0, visit a"},
    {"enlarge", "fill a3 | set a3 | get a3, retained a0 | set a0, clear a1"},
    {"to-record", "fill a4 | set a4, set a0 | get a4, get a0 | clear a1, visit a"},
    {"leave-array", "fill a3, clear a1, clear a2 | take a0, set a1 | get a0, get a1 | set a2"},
    {"leave-record", "fill a5, clear a1, clear a2, clear a3, clear a4 | "
     "clear a0, set a1 | get a0, get a1 | set a2"},
    {"last-two-keys", "fill a5, clear a1, clear a2, clear a3, clear a4, set a1 | "
     "remove-if a0, set a2 | remove-if a1", .calm = true},
    {"shrink-to-nothing", "fill a5, clear a1, clear a2, clear a3 | "
     "get a4, remove-if a0, set a2 | clear a4", .slow = "->state", .calm = true},

    /* An array that is read while later drafts write it, for its owner or for the next (I14,
     * I15). */
    {"array-replace", "fill a3 | set a0, set a1, set a0 | get a0 | get a1", .calm = true},
    {"array-policy", "fill a3 | set a0, system a1 | remove-if g0 | remove-if g0", .calm = true},
    {"array-system",
     "system a0, system a1, set a2 | set a2, system a0 | remove-all a", .calm = true},
    {"array-key", "fill a3, clear a2 | set a0, set a3 | get a0 | get a3", .calm = true},
    {"array-visit", "fill a3 | set a0, set a1, set a2 | visit a | remove-if g0", .calm = true},
    {"reuse-array",
     "fill a3, set b2, set b1 | dispose a, set b0 | get a0 | get a1, get b0", .calm = true},
    {"outgrown-array",
     "fill a3, system b5, system b6 | set a3, system b7 | get a0 | remove-if g0", .calm = true},
    {"pass-array", "fill a3, fill b2 | dispose a | set b2, set b0 | retained a2", .calm = true},
    {"frozen-array", "fill a3, set b0 | set b0, set a0, set a1 | get a0 | set a2", .harsh = true},
    {"frozen-clear",
     "fill a3, set b0 | set b0, set a0, set b1, set b2 | clear a0 | set a1", .harsh = true},
    {"tainted-array", "fill a3, set b0 | set a0 | set c0, set d0, set a1 | dispose a, fill a3"},
    {"reuse-key-line", "fill a5 | clear a0, set a5, set a5 | get a0 | get a0", .calm = true},

    /* The hand-off. */
    {"hand-off", "set a0 | retained a0, retained a0 | set a0, take a0 | retained a0"},
    {"lane-shown", "set a0, retained a0 | retained a0 | clear a0"},
    {"shared-lane", "set a0, crowd a0 | retained a0 | clear a0 | retained a0"},
    {"first-readers", "set a0 | retained a0 | retained a0 | retained a0, clear a0", .calm = true},
    {"stray", "set a0, set b0, set b0 | retained a0 | set b0, clear a0"},
    {"stray-in-record", "fill a5, retained a0 | retained a0, retained a0 | set a0, set a0, set a0"},
    {"hand-off-in-array", "fill a3 | retained a0, retained a1 | set a0, dispose a"},
    {"hand-off-to-record", "fill a4 | retained a0 | set a4, clear a0"},
    {"hand-off-in-record", "fill a5 | retained a0, retained a1 | set a0, dispose a"},
    {"prune", "fill a2 | "
     "retained a0, retained a0 | set a1, set a1, clear a0 | retained a1, set a1", .calm = true},

    /* An announcement that is used again: for another value, key, object, store or thread. */
    {"next-value", "fill a2 | retained a0, retained a1 | clear a0", .calm = true},
    {"next-key",
     "set a2, set a0, same a1 | retained a0, retained a1 | clear a0, clear a1", .calm = true},
    {"next-object",
     "set a0, same b0 | retained a0, retained b0 | clear a0, clear b0", .calm = true},
    {"next-store", "set a0, same h0 | retained a0, retained h0 | clear a0, clear h0", .calm = true},
    {"next-thread", "set a0 | retained a0, exit, retained a0 | retained a0 | set a0"},

    /* A weak entry's slot, which is counted or loaded under an announcement. */
    {"weak", "weak a0 | retained a0, retained a0 | weak a0, clear a0 | get a0"},
    {"weak-in-array", "fill a2, weak a2 | get a2, get a2 | dispose a | remove-if g0"},

    /* Two inserts of one name. */
    {"rival-objects", "set b0 | get-or-set a0 | get-or-set a0 | clear b0, set a1"},
    {"rival-keys", "fill a5 | set a5 | set a5 | take a0"},
    {"rival-spills", "fill a6, set a0, set a0 | "
     "clear a1, set a6 | set a6 | set a7", .slow = "fetch_or(", .harsh = true},

    /* Closing and freezing, against writers that are under way. */
    {"close", "set a0, set b0, clear b0 | set b0, get b0 | set c0 | set a0, set a0"},
    {"freeze", "fill a2, set b0 | set b0, set b0 | take a0, set a1 | get a0"},
    {"relink", "fill a5, set b0 | set a5, set a5 | set b0, set b0 | set c0"},
    {"two-freezers", "fill a4, system a4, set b0 | remove-all a | set b0 | set b0", .harsh = true},
    {"two-closers", "fill a5 | remove-all a | remove-all a | system a5"},
    {"detach", "fill a5, clear a2 | dispose a | set a2, set a0 | set a5, take a1"},
    {"filter", "fill a4, system a4 | remove-all a | set a0, get a4 | system a1"},
    {"filter-array", "fill a2, system a2 | remove-all a | set a0, get a2 | system a1"},

    /* The trie (I17). A table splits when it is rebuilt for five objects. */
    {"split",
     "set a0, set b0, set c0, set d0 | set e0, set f0 | set g0, get e0 | retained a0, clear b0"},
    {"two-branches", "set a0, set b0, set c0, set d0, set e0, set f0, set g0 | "
     "set a0, set a0 | set b0, set b0, get a0 | set c0, get b0"},
    {"merge", "set a0, set b0, set c0, set d0, set e0, set f0, dispose c, dispose d | "
     "dispose a, dispose b, collect | dispose e, get f0 | set c0"},

    /* Walks, which pin a table and then read it outside any section (I16). */
    {"sweep", "fill a2, set b0 | remove-if a0 | set a0, set b0, set c0, collect | retained a0"},
    {"sweep-line",
     "set a0, set c0 | remove-if g0 | dispose a, set b1, set b2 | set c0, set c0", .calm = true},
    {"sweep-record", "fill a5 | remove-if a0 | set a0, set a5, dispose a, collect | remove-if a1"},

    /* Reclamation. */
    {"collect", "fill a5 | set a0, dispose a | get a1, set b0 | collect, collect"},
    {"reclaimer", "fill a5, fill b5 | dispose a | get a0, dispose b", .reclaimer = true},
    {"two-collectors", "fill a5, fill b5 | dispose a, collect | dispose b", .reclaimer = true},
    {"late-collect",
     "fill a5, fill b5 | dispose a | get b0, get b0 | dispose b, collect", .reclaimer = true},
    {"brief-heaps", "get a0 | brief-heap 1 | brief-heap 0, brief-heap 0"},

    {.name = "drawn"},
};
// clang-format on

const unsigned scenario_count = sizeof scenarios / sizeof *scenarios;
_Static_assert(sizeof scenarios / sizeof *scenarios <= MAX_SCENARIOS, "raise MAX_SCENARIOS");

const struct scenario *scenario_named(const char *name)
{
    for (unsigned i = 0; i < scenario_count; i++)
        if (strcmp(scenarios[i].name, name) == 0)
            return &scenarios[i];
    return NULL;
}
