#include "witnesses.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned site_named(const char *name)
{
    unsigned site = 0;
    while (site < site_count() && strcmp(site_name(site), name) != 0)
        site++;
    return site;
}

/* "WEAKENING SCENARIO[@EXECUTION] SITE". Says whether the line has that form. */
static bool parse(const char *line, struct witness *witness)
{
    char weakening[16], scenario[48];
    int site_at = 0;
    if (sscanf(line, "%15s %47s %n", weakening, scenario, &site_at) != 2 || !line[site_at])
        return false;
    char *rest = scenario + strcspn(scenario, "@");
    uint64_t execution = *rest ? strtoul(rest + 1, NULL, 10) : 0;
    *rest = '\0';
    *witness = (struct witness){
        .scenario = scenario_named(scenario),
        .execution = execution >= 1 && execution <= INT32_MAX ? execution : 1,
        .weakening = strcmp(weakening, weakening_name(TO_RELAXED)) ? WITHOUT_SEQ_CST : TO_RELAXED,
        .site = site_named(line + site_at),
    };
    return true;
}

void witnesses_read(const char *path, struct witnesses *witnesses)
{
    FILE *file = fopen(path, "r");
    if (!file)
        err(2, "%s", path);
    char *line = NULL;
    size_t capacity = 0;
    for (unsigned number = 1; getline(&line, &capacity, file) > 0; number++) {
        line[strcspn(line, "\n")] = '\0';
        if (!*line || *line == '#')
            continue;
        struct witness witness;
        if (!parse(line, &witness))
            errx(2, "%s:%u: expected WEAKENING SCENARIO@EXECUTION SITE", path, number);
        if (witness.scenario && witnesses->count < sizeof witnesses->each / sizeof witness)
            witnesses->each[witnesses->count++] = witness;
    }
    if (ferror(file))
        err(2, "%s", path);
    free(line);
    fclose(file);
}

void witnesses_write(const char *path, const struct witnesses *witnesses)
{
    FILE *file = fopen(path, "w");
    if (!file)
        err(2, "%s", path);
    fputs("# Written by assoc-weak --record: where each weakening last failed. Hints only.\n",
          file);
    for (unsigned i = 0; i < witnesses->count; i++) {
        const struct witness *each = &witnesses->each[i];
        fprintf(file, "%s %s@%" PRIu64 " %s\n", weakening_name(each->weakening),
                each->scenario->name, each->execution, site_name(each->site));
    }
    if (fclose(file) != 0)
        err(2, "%s", path);
}
