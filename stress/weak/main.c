#include "sweep.h"
#include "trial.h"

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { QUICK = 3000, LONG = 25000, SEARCH_FACTOR = 200 };

static struct sweep sweep;

struct request {
    enum mode { SWEEP, RECORD, AS_WRITTEN_ONLY, EXCUSED_ONLY, SUGGEST } mode;
    bool is_long;
    uint64_t first, count;
    const struct scenario *scenario; /* NULL for all */
    const char *witnesses, *sources, *sites;
};

static void usage(FILE *out)
{
    fprintf(out,
            "usage: assoc-weak [OPTION]...\n"
            "Runs the library under Relacy, then weakens its memory orders one at a time. A\n"
            "scenario must fail each time, unless a comment at the access says why not.\n"
            "  --long           more executions, and then --excused\n"
            "  --executions N   of each scenario (%d, or %d with --long)\n"
            "  --from N         the number of the first (1)\n"
            "  --scenario NAME  runs only this one; implies --as-written unless --excused\n"
            "  --orders FILE    where weakenings last failed (stress/weak/witnesses.txt)\n"
            "  --sources DIR    where to read the comments (src/)\n"
            "At most one of:\n"
            "  --record         also rewrites FILE\n"
            "  --as-written     weakens nothing\n"
            "  --excused        runs with all the weakenings that comments excuse, at once\n"
            "  --weaken TEXT    finds the need of each site whose name holds TEXT\n"
            "Scenarios:",
            QUICK, LONG);
    for (unsigned i = 0; i < scenario_count; i++)
        fprintf(out, "%s%s", i % 6 ? " " : "\n  ", scenarios[i].name);
    fputc('\n', out);
}

static uint64_t positive(const char *option, const char *text)
{
    char *end;
    long long number = strtoll(text, &end, 10);
    if (*end || number < 1 || number > INT32_MAX)
        errx(2, "%s takes a number from 1 to %d, not \"%s\"", option, INT32_MAX, text);
    return (uint64_t)number;
}

static const char *part_of_a_site(const char *text)
{
    for (unsigned site = 0; site < site_count(); site++)
        if (strstr(site_name(site), text))
            return text;
    errx(2, "no site's name holds \"%s\"; a name is like \"function: load(&word)\"", text);
}

static void choose(struct request *request, enum mode mode)
{
    if (request->mode != SWEEP)
        errx(2, "give at most one of --record, --as-written, --excused and --weaken");
    request->mode = mode;
}

static struct request parse(int argc, char **argv)
{
    static const struct option options[] = {
        {"executions", required_argument, NULL, 'e'},
        {"from", required_argument, NULL, 'f'},
        {"scenario", required_argument, NULL, 's'},
        {"orders", required_argument, NULL, 'o'},
        {"sources", required_argument, NULL, 'S'},
        {"record", no_argument, NULL, 'r'},
        {"weaken", required_argument, NULL, 'w'},
        {"as-written", no_argument, NULL, 'a'},
        {"excused", no_argument, NULL, 'x'},
        {"long", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct request request = {.first = 1, .witnesses = WITNESSES, .sources = SOURCES, .sites = ""};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'e':
            request.count = positive("--executions", optarg);
            break;
        case 'f':
            request.first = positive("--from", optarg);
            break;
        case 's':
            request.scenario = scenario_named(optarg);
            if (!request.scenario)
                errx(2, "no scenario \"%s\"; --help lists them", optarg);
            break;
        case 'o':
            request.witnesses = optarg;
            break;
        case 'S':
            request.sources = optarg;
            break;
        case 'r':
            choose(&request, RECORD);
            break;
        case 'w':
            choose(&request, SUGGEST);
            request.sites = part_of_a_site(optarg);
            break;
        case 'a':
            choose(&request, AS_WRITTEN_ONLY);
            break;
        case 'x':
            choose(&request, EXCUSED_ONLY);
            break;
        case 'l':
            request.is_long = true;
            break;
        default:
            usage(option == 'h' ? stdout : stderr);
            exit(option == 'h' ? 0 : 2);
        }
    }
    if (optind < argc)
        errx(2, "unexpected argument \"%s\"", argv[optind]);
    if (request.scenario && request.mode == RECORD)
        errx(2, "--record needs every scenario");
    if (request.scenario && request.mode == SWEEP)
        request.mode = AS_WRITTEN_ONLY;
    if (!request.count)
        request.count = request.is_long ? LONG : QUICK;
    return request;
}

/* Runs the library as written, or with all that `excuses` call harmless. */
static void require_passes(const struct request *request, const struct mark *excuses)
{
    struct trial trial = {.first = request->first, .count = request->count};
    for (unsigned site = 0; excuses && site < site_count(); site++)
        trial.weakenings.of[site] = excuses[site].harmless;
    unsigned passed = 0;
    for (unsigned i = 0; i < scenario_count; i++) {
        trial.scenario = &scenarios[i];
        if (request->scenario && request->scenario != trial.scenario)
            continue;
        const struct findings *findings =
            trial_require(trial, excuses ? "--excused" : "--as-written");
        memcpy(sweep.orders[i], findings->orders, sizeof sweep.orders[i]);
        passed++;
    }
    printf("%" PRIu64 " executions of %u scenario%s pass %s\n", trial.count * passed, passed,
           passed == 1 ? "" : "s", excuses ? "with every excused weakening" : "as written");
}

static void suggest(const struct request *request)
{
    require_passes(request, NULL);
    for (unsigned site = 0; site < site_count(); site++)
        if (strstr(site_name(site), request->sites))
            sweep_suggest(&sweep, site);
}

static bool confirm(const struct request *request)
{
    const struct mark *marks = marks_read(request->sources);
    require_passes(request, NULL);
    bool confirmed = sweep_confirm(&sweep, marks);
    if (request->mode == RECORD)
        witnesses_write(request->witnesses, &sweep.found);
    else if (sweep.searches)
        printf("%u took a search, which --record would save the next run\n", sweep.searches);
    if (confirmed && request->is_long)
        require_passes(request, marks);
    return confirmed;
}

int main(int argc, char **argv)
{
    sites_init();
    struct request request = parse(argc, argv);
    witnesses_read(request.witnesses, &sweep.hints);
    sweep.budget = request.count * SEARCH_FACTOR;
    switch (request.mode) {
    case AS_WRITTEN_ONLY:
        require_passes(&request, NULL);
        return 0;
    case EXCUSED_ONLY:
        require_passes(&request, marks_read(request.sources));
        return 0;
    case SUGGEST:
        suggest(&request);
        return 0;
    default:
        return !confirm(&request);
    }
}
