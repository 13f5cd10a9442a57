#include "crew.h"
#include "flags.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const struct scenario *offered;

static void list_scenarios(void)
{
    puts("Scenarios:");
    for (const struct scenario *each = offered; each->name; each++)
        printf("  %-16s %s\n", each->name, each->summary);
}

/* Ends the process at once, since other threads are running and may be frozen. */
static void report(const char *complaint, const char *file, int line)
{
    fprintf(stderr, "FAILED: %s (%s:%d)\n", complaint, file, line);
    _exit(1);
}

int program_main(const char *purpose, unsigned default_threads, unsigned max_threads,
                 const struct scenario *scenarios, int argc, char **argv)
{
    struct options options = {.seconds = 10, .seed = (uint64_t)time(NULL)};
    uint64_t threads = default_threads;
    const char *name = "all";
    const struct flag flags[] = {
        {"--threads", "N", "at least 2", .number = &threads, 2, max_threads},
        {"--seconds", "S", "in all, shared among the scenarios", .seconds = &options.seconds},
        {"--seed", "N", "repeats each thread's choices, not the schedule; else the clock's",
         .number = &options.seed, 0, UINT64_MAX},
        {"--scenario", "NAME", "one of those below, or all (the default)", .text = &name},
        {0},
    };
    offered = scenarios;
    flags_parse(&(struct command){"[OPTION]...", purpose, flags, list_scenarios, false}, argc,
                argv);

    const struct scenario *first = scenarios, *end = first;
    while (end->name && strcmp(end->name, name) != 0)
        end++;
    if (end->name)
        first = end++;
    else if (strcmp(name, "all") != 0)
        errx(2, "--scenario takes a name that --help lists, not '%s'", name);

    options.threads = (unsigned)threads;
    options.seconds /= (double)(end - first);
    check_report = report;
    setvbuf(stdout, NULL, _IONBF, 0);
    printf("--threads %u --seed %" PRIu64 "\n", options.threads, options.seed);
    for (const struct scenario *each = first; each < end; each++) {
        printf("%-16s ", each->name);
        dice_seed(options.seed, MAX_THREADS);
        options.variant = each->variant;
        each->run(&options);
    }
    return 0;
}
