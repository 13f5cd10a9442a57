/* The schedule explorer's command line. docs/verification.md says what it checks. */
#include "run.h"
#include "search.h"
#include "snapshot.h"
#include "suites.h"
#include "trace.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct options {
    struct effort effort;
    unsigned long at_least;
    const char *scenario, *schedule;
};

static void print_help(void)
{
    puts("usage: assoc-explore [OPTION]... SUITE...\n"
         "       assoc-explore [OPTION]... --scenario TEXT [--schedule TEXT]\n"
         "Runs the library's sources under schedules of its own choosing, and checks each run.\n"
         "Exits with 1 if a check fails, and with 2 on bad input.\n\n"
         "  --preemptions N  the bound of an exhaustive search (default 2)\n"
         "  --scenarios N    how many to generate (default 20000)\n"
         "  --seed N         for all that is random (default 1)\n"
         "  --at-least N     fail unless this many schedules ran\n"
         "  --scenario TEXT  search one scenario, such as 'set a0 | retained a0 | clear a0'\n"
         "  --schedule TEXT  run just this schedule of it, and print the trace\n\n"
         "Suites:");
    for (const struct suite *suite = suites; suite->name; suite++)
        printf("  %-16s %s\n", suite->name, suite->summary);
}

static unsigned long parse_number(const char *flag, unsigned long least, unsigned long most)
{
    char *end = NULL;
    errno = 0;
    unsigned long number = strtoul(optarg, &end, 10);
    if (!isdigit((unsigned char)*optarg) || *end || errno || number < least || number > most)
        errx(2, "%s needs a number from %lu to %lu, not \"%s\"", flag, least, most, optarg);
    return number;
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option flags[] = {
        {"preemptions", required_argument, NULL, 'p'},
        {"scenarios", required_argument, NULL, 'n'},
        {"seed", required_argument, NULL, 's'},
        {"at-least", required_argument, NULL, 'l'},
        {"scenario", required_argument, NULL, 'c'},
        {"schedule", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = {.effort = {.preemptions = 2, .scenarios = 20000, .seed = 1}};
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        switch (flag) {
        case 'p':
            options.effort.preemptions = (unsigned)parse_number("--preemptions", 0, MAX_CHOICES);
            break;
        case 'n':
            options.effort.scenarios = parse_number("--scenarios", 1, ULONG_MAX);
            break;
        case 's':
            options.effort.seed = parse_number("--seed", 0, ULONG_MAX);
            break;
        case 'l':
            options.at_least = parse_number("--at-least", 0, ULONG_MAX);
            break;
        case 'c':
            options.scenario = optarg;
            break;
        case 'r':
            options.schedule = optarg;
            break;
        case 'h':
            print_help();
            exit(0);
        default:
            errx(2, "see --help");
        }
    }
    if (!options.scenario == (optind == argc))
        errx(2, "name either suites or a --scenario; see --help");
    if (options.schedule && !options.scenario)
        errx(2, "--schedule needs a --scenario");
    return options;
}

static const struct suite *find_suite(const char *name)
{
    for (const struct suite *suite = suites; suite->name; suite++)
        if (strcmp(suite->name, name) == 0)
            return suite;
    errx(2, "there is no suite \"%s\"; see --help", name);
}

static void search_one(const struct options *options)
{
    static struct scenario scenario;
    scenario_parse(&scenario, "%s", options->scenario);
    run_prepare(&scenario);
    if (options->schedule) {
        search_replay(options->schedule);
        trace_print();
    } else {
        search_exhaustively(options->effort.preemptions);
    }
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    for (int i = optind; i < argc; i++)
        find_suite(argv[i]);
    scheduler_init();
    snapshot_init();
    trace_catch_signals();

    if (options.scenario)
        search_one(&options);
    for (int i = optind; i < argc; i++) {
        printf("%s: --seed %lu --preemptions %u\n", argv[i], options.effort.seed,
               options.effort.preemptions);
        fflush(stdout);
        struct effort effort = options.effort;
        find_suite(argv[i])->run(&effort);
    }

    struct run_totals totals = run_totals();
    printf("Passed: %lu schedules of %lu scenarios in %.1f s of CPU.\n"
           "%lu allocated a table, and %lu were refused one. The longest call took %u steps.\n",
           totals.schedules, totals.scenarios, (double)clock() / CLOCKS_PER_SEC,
           totals.with_allocation, totals.with_failed_allocation, scheduler_longest_call());
    if (totals.schedules < options.at_least)
        errx(1, "fewer than %lu schedules ran", options.at_least);
    return 0;
}
