#include "suites.h"

#include "catalog.h"
#include "generate.h"
#include "run.h"
#include "search.h"

#include <string.h>

typedef const char *const *cursor;

static struct script scenario;

#define PREPARE(...) (script_parse(&scenario, EXPLORER, __VA_ARGS__), run_prepare(&scenario))

/* Deals the scenarios out among the parts, by a sequence with no period for a catalog to share. */
static bool is_ours(const struct effort *effort)
{
    static uint64_t dealt;
    dealt += UINT64_C(0x9e3779b97f4a7c15);
    return (dealt >> 32) * effort->parts >> 32 == effort->part - 1;
}

static void search_if_wanted(const struct effort *effort)
{
    if (!is_ours(effort) || !strstr(scenario.text, effort->only))
        return;
    run_prepare(&scenario);
    search_exhaustively(effort->preemptions);
}

#define SEARCH(effort, ...)                                                                        \
    (script_parse(&scenario, EXPLORER, __VA_ARGS__), search_if_wanted(effort))

static void generated(const struct effort *effort)
{
    enum { SCHEDULES = 32 };
    for (unsigned long i = 0; i < effort->scenarios; i++) {
        generate_race(&scenario);
        run_prepare(&scenario);
        search_randomly(SCHEDULES);
    }
}

static void interrupted(const struct effort *effort)
{
    for (unsigned long i = 0; i < effort->scenarios; i++) {
        generate_interruption(&scenario);
        run_prepare(&scenario);
        search_stalls(1);
    }
}

/* Follows the text so far with each choice of `threads` moves, in any one order, and then `end`. */
static void combine(const struct effort *effort, const char *text, cursor moves, unsigned threads,
                    const char *end)
{
    if (!threads)
        SEARCH(effort, "%s%s", text, end);
    for (char longer[SCRIPT_CHARS]; threads && *moves; moves++) {
        snprintf(longer, sizeof longer, "%s | %s", text, *moves);
        combine(effort, longer, moves, threads - 1, end);
    }
}

static void search_each(const struct effort *effort, cursor starts, cursor moves, unsigned threads,
                        const char *end)
{
    for (; *starts; starts++)
        combine(effort, *starts, moves, threads, end);
}

static void races(const struct effort *effort)
{
    search_each(effort, catalog_races, NULL, 0, "");
}

static void long_races(const struct effort *effort)
{
    search_each(effort, catalog_long_races, NULL, 0, "");
}

static void deep_races(const struct effort *effort)
{
    struct effort deeper = *effort;
    deeper.preemptions++;
    search_each(&deeper, catalog_deep_races, NULL, 0, "");
}

static void pairs(const struct effort *effort)
{
    search_each(effort, catalog_states, catalog_moves, 2, "");
}

static void main_pairs(const struct effort *effort)
{
    search_each(effort, catalog_main_states, catalog_main_moves, 2, "");
}

static void triples(const struct effort *effort)
{
    search_each(effort, catalog_states, catalog_moves, 3, "");
}

/* It takes one preemption to put the fork at each step of one thread, and two for two. */
static void forks(const struct effort *effort)
{
    for (cursor child = catalog_children; *child; child++)
        search_each(effort, catalog_states, catalog_moves, 1, *child);
    search_each(effort, catalog_main_states, catalog_rivals, 2, catalog_children[1]);
}

static void hinder(const struct effort *effort, cursor races)
{
    for (cursor race = races; *race; race++) {
        if (!strstr(*race, effort->only))
            continue;
        PREPARE("%s", *race);
        search_stalls(scenario.thread_count);
        search_lockstep();
    }
}

static void progress(const struct effort *effort)
{
    hinder(effort, catalog_races);
    hinder(effort, catalog_long_races);
    hinder(effort, catalog_deep_races);
    for (cursor state = catalog_states; *state; state++) {
        if (!strstr(*state, effort->only))
            continue;
        for (cursor first = catalog_moves; *first; first++) {
            /* Whatever the first was doing, the others have to get past it, and rebuild. */
            PREPARE("%s | %s | stopped, set a0, retained a0, set a3, set a2, set a1, remove-all a"
                    " | set b0, take a0, set d0, set e0, visit a, set f0, dispose a, stopped",
                    *state, *first);
            search_stalls(1);
        }
        for (cursor first = catalog_rivals; *first; first++) {
            for (cursor second = first; *second; second++) {
                PREPARE("%s | %s | %s", *state, *first, *second);
                search_lockstep();
                search_livelock();
            }
            PREPARE("%s | %s | %s | %s", *state, *first, *first, *first);
            search_lockstep();
        }
    }
}

/* Fails the Nth allocation of the race, for N up to one that no schedule reaches. */
static void refuse_each(const char *state, const char *how, const char *first, const char *second,
                        unsigned preemptions)
{
    unsigned long refused = 0;
    unsigned allowed = 0;
    do {
        refused = run_totals().with_failed_allocation;
        PREPARE("%s, %s %u | %s | %s", state, how, allowed++, first, second);
        search_exhaustively(preemptions);
    } while (run_totals().with_failed_allocation > refused);
}

static void out_of_memory(const struct effort *effort)
{
    for (cursor state = catalog_states; *state; state++) {
        for (cursor first = catalog_writes; *first; first++) {
            for (cursor second = first; *second; second++) {
                if (!is_ours(effort) || !strstr(*state, effort->only))
                    continue;
                refuse_each(*state, "fail-once", *first, *second, effort->preemptions);
                refuse_each(*state, "fail-from", *first, *second, effort->preemptions);
            }
        }
    }
}

const struct suite suites[] = {
    {"generated", "random scenarios under random schedules", generated},
    {"interrupted", "one call stopped at each step, while random others run", interrupted},
    {"progress", "a thread stopped at each step, and schedules that court a livelock", progress},
    {"races", "chosen races of two or three threads, exhaustively", races},
    {"long-races", "more of those, with many more schedules", long_races},
    {"deep-races", "short ones, searched with one preemption more than the bound", deep_races},
    {"pairs", "every pair of operations from every state, exhaustively", pairs},
    {"main-pairs", "the commonest of those operations, from four of the states", main_pairs},
    {"forks", "a fork at each step of each operation; the child uses the store", forks},
    {"out-of-memory", "pairs of writes while each allocation fails, exhaustively", out_of_memory},
    {"starvation", "another name for out-of-memory", out_of_memory},
    {"triples", "every three operations from every state, exhaustively", triples},
    {0},
};
