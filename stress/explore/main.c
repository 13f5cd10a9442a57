/* The schedule explorer. docs/verification.md says what it checks. Its files call one way:
 *
 *     main -> report, suites -> generate, catalog, search -> run -> snapshot, verdict, host
 *          -> shape -> steps -> roots, arena -> scheduler -> fiber, trace */
#include "report.h"
#include "run.h"
#include "search.h"
#include "snapshot.h"
#include "suites.h"

#include <dice.h>
#include <err.h>
#include <flags.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

static struct effort effort = {
    .preemptions = 2, .scenarios = 20000, .part = 1, .parts = 1, .only = ""};
static uint64_t seed = 1, at_least;
static const char *one_scenario, *one_schedule;

static const struct flag flags[] = {
    {"--preemptions", "N", "the bound of an exhaustive search", .number = &effort.preemptions, 0,
     MAX_CHOICES},
    {"--scenarios", "N", "how many to generate", .number = &effort.scenarios, 1, UINT64_MAX},
    {"--parts", "N", "divide each exhaustive suite into this many", .number = &effort.parts, 1,
     UINT32_MAX},
    {"--part", "N", "and run this one", .number = &effort.part, 1, UINT32_MAX},
    {"--only", "TEXT", "of the scenarios not generated, those that hold this",
     .text = &effort.only},
    {"--seed", "N", "for all that is random", .number = &seed, 0, UINT64_MAX},
    {"--at-least", "N", "fail unless this many schedules ran", .number = &at_least, 0, UINT64_MAX},
    {"--scenario", "TEXT", "search one, such as 'set a0 | retained a0 | clear a0'",
     .text = &one_scenario},
    {"--schedule", "TEXT", "run just this schedule of it, and print the trace",
     .text = &one_schedule},
    {0},
};

static void list_suites(void)
{
    puts("Suites:");
    for (const struct suite *suite = suites; suite->name; suite++)
        printf("  %-16s %s\n", suite->name, suite->summary);
}

static const struct suite *find_suite(const char *name)
{
    for (const struct suite *suite = suites; suite->name; suite++)
        if (strcmp(suite->name, name) == 0)
            return suite;
    errx(2, "there is no suite \"%s\"; see --help", name);
}

static void search_one(void)
{
    static struct script scenario;
    script_parse(&scenario, EXPLORER, "%s", one_scenario);
    run_prepare(&scenario);
    if (one_schedule) {
        search_replay(one_schedule);
        report_print();
    } else {
        search_exhaustively(effort.preemptions);
    }
}

int main(int argc, char **argv)
{
    static const struct command command = {
        "[OPTION]... SUITE... | --scenario TEXT",
        "Runs the library's sources under schedules of its own choosing, and checks each run.",
        flags, list_suites, .takes_operands = true};
    char **names = flags_parse(&command, argc, argv);
    if (!one_scenario == !*names)
        errx(2, "name either suites or a --scenario; see --help");
    if (one_schedule && !one_scenario)
        errx(2, "--schedule needs a --scenario");
    if (effort.part > effort.parts)
        errx(2, "--part cannot exceed --parts");
    for (char **name = names; *name; name++)
        find_suite(*name);
    scheduler_init();
    snapshot_init();
    report_failures();

    if (one_scenario)
        search_one();
    for (char **name = names; *name; name++) {
        printf("%s: --seed %" PRIu64 " --preemptions %" PRIu64 "\n", *name, seed,
               effort.preemptions);
        fflush(stdout);
        dice_seed(seed, 0);
        find_suite(*name)->run(&effort);
    }

    struct run_totals totals = run_totals();
    if (*effort.only && !totals.scenarios)
        errx(2, "no scenario holds \"%s\"", effort.only);
    printf("Passed: %lu schedules of %lu scenarios in %.1f s of CPU.\n"
           "%lu allocated a table, %lu were refused one, and %lu called membarrier.\n"
           "The longest call took %u steps.\n",
           totals.schedules, totals.scenarios, (double)clock() / CLOCKS_PER_SEC,
           totals.with_allocation, totals.with_failed_allocation, totals.with_membarrier,
           scheduler_longest_call());
    if (totals.schedules < at_least)
        errx(1, "fewer than %" PRIu64 " schedules ran", at_least);
    return 0;
}
