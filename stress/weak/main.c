#include "sweep.h"
#include "trial.h"

#include <err.h>
#include <flags.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { QUICK = 3000, LONG = 12500, SEARCH_FACTOR = 400 };

static struct sweep sweep;

static struct {
    bool is_long, record, as_written, excused;
    uint64_t first, count;
    const char *scenario, *witnesses, *sites;
} request = {.first = 1, .witnesses = WITNESSES};

static void list_scenarios(void)
{
    fputs("Give at most one of the last four. But --excused may have --weaken, and then it\n"
          "also makes those accesses relaxed.\nScenarios:",
          stdout);
    for (unsigned i = 0; i < scenario_count; i++)
        printf("%s%s", i % 6 ? " " : "\n  ", scenarios[i].name);
    putchar('\n');
}

static const struct flag flags[] = {
    {"--long", NULL, "more executions, and then --excused", .given = &request.is_long},
    {"--executions", "N", "of each scenario: 3000, or 12500 with --long", .number = &request.count,
     1, INT32_MAX},
    {"--from", "N", "the number of the first", .number = &request.first, 1, INT32_MAX},
    {"--scenario", "TEXT", "runs only this name or script; implies --as-written unless --excused",
     .text = &request.scenario},
    {"--orders", "FILE", "where each weakening last failed", .text = &request.witnesses},
    {"--record", NULL, "also rewrites the --orders file", .given = &request.record},
    {"--as-written", NULL, "weakens nothing", .given = &request.as_written},
    {"--excused", NULL, "makes all the weakenings that marks excuse, at once",
     .given = &request.excused},
    {"--weaken", "TEXT", "finds the need of each access whose name or file holds TEXT",
     .text = &request.sites},
    {0},
};

static bool is_named(unsigned site)
{
    return strstr(site_name(site), request.sites) ||
           strstr(site_numbered(site)->file, request.sites);
}

static void parse(int argc, char **argv)
{
    static const struct command command = {
        "[OPTION]...",
        "Runs the library under Relacy, then weakens its memory orders one at a time.\n"
        "A scenario must fail each time, unless a macro of src/atomics.h marks the access.",
        flags, list_scenarios, false};
    flags_parse(&command, argc, argv);
    if (request.record + request.as_written + (request.excused || request.sites) > 1)
        errx(2, "give at most one of --record, --as-written, --excused and --weaken");
    if (request.scenario)
        scenarios_choose(request.scenario);
    if (request.scenario && request.record)
        errx(2, "--record needs every scenario");
    for (unsigned site = 0; request.sites && !is_named(site);)
        if (++site == site_count())
            errx(2, "no site's name holds \"%s\"; one is \"%s\"", request.sites, site_name(0));
    if (!request.count)
        request.count = request.is_long ? LONG : QUICK;
}

/* Runs the library as written, or with all that the marks call harmless. */
static void require_passes(bool excuses)
{
    struct trial trial = {.first = request.first, .count = request.count};
    for (unsigned site = 0; excuses && site < site_count(); site++)
        trial.weakenings.of[site] =
            request.sites && is_named(site) ? TO_RELAXED : site_excused(site_numbered(site));
    for (unsigned i = 0; i < scenario_count; i++) {
        trial.scenario = &scenarios[i];
        const struct findings *findings =
            trial_require(trial, excuses ? "--excused" : "--as-written");
        memcpy(sweep.orders[i], findings->orders, sizeof sweep.orders[i]);
    }
    printf("%" PRIu64 " executions of %u scenario%s pass %s\n", trial.count * scenario_count,
           scenario_count, scenario_count == 1 ? "" : "s",
           excuses ? "with every excused weakening" : "as written");
}

static bool confirm(void)
{
    require_passes(false);
    bool confirmed = sweep_confirm(&sweep);
    if (request.record)
        witnesses_write(request.witnesses, &sweep.found);
    else if (sweep.searches)
        printf("%u took a search, which --record would save the next run\n", sweep.searches);
    if (confirmed && request.is_long)
        require_passes(true);
    return confirmed;
}

int main(int argc, char **argv)
{
    sites_init();
    parse(argc, argv);
    witnesses_read(request.witnesses, &sweep.hints);
    sweep.budget = request.count * SEARCH_FACTOR;
    if (!request.excused && !request.as_written && !request.scenario && !request.sites)
        return !confirm();
    require_passes(request.excused);
    for (unsigned site = 0; request.sites && !request.excused && site < site_count(); site++)
        if (is_named(site))
            sweep_suggest(&sweep, site);
    return 0;
}
