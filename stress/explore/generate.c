#include "generate.h"

#include "catalog.h"

#include <dice.h>
#include <err.h>
#include <stdio.h>

static const char *pick(const char *const *list)
{
    unsigned count = 0;
    while (list[count])
        count++;
    return list[roll(count)];
}

/* Most land on one or two keys of one object, so that they meet. */
static void generate_operation(FILE *text)
{
    static const char *const setters[] = {"set", "set", "set", "get-or-set", "cas", NULL};
    // clang-format off
    static const char *const policies[] = {"", "", "", " nonatomic", " copy", " assign",
        " system", " assign system", " weak", " weak", " weak system", NULL};
    // clang-format on
    enum { STRONG_POLICIES = 8 }; /* a history may have a value weakly in one place only */
    static const char *const keyed[] = {"get",  "retained",  "retained", "clear",
                                        "take", "cas-clear", "die",      NULL};
    static const char *const whole[] = {"remove-all", "dispose", "dispose", "visit", "move", NULL};
    static const char *const sweeps[] = {"sweep", "sweep-store", "safe-sweep", NULL};
    static const char *const global[] = {"stopped", "stopped", "collect", "stats",
                                         "fork",    "hop",     NULL};
    char object = "aaaaaabbce"[roll(10)], key = "00001123456"[roll(11)];
    unsigned kind = roll(18);
    if (kind < 7) {
        fprintf(text, "%s %c%c", pick(setters), object, key);
        fputs(pick(policies), text);
    } else if (kind == 7) {
        fprintf(text, "share %c%c", object, key);
        fputs(policies[roll(STRONG_POLICIES)], text);
    } else if (kind == 8) {
        fprintf(text, "%s %c%c", pick(sweeps), object, key);
    } else if (kind < 14) {
        fprintf(text, "%s %c%c", pick(keyed), object, key);
    } else if (kind < 17) {
        fprintf(text, "%s %c", pick(whole), object);
    } else {
        fputs(pick(global), text);
    }
}

static void generate_operations(FILE *text, unsigned most)
{
    static const char *const joints[] = {", ", ", ",  ", ",  ", ",       ", ",
                                         ", ", " > ", " > ", ", exit, ", NULL};
    generate_operation(text);
    for (unsigned more = roll(most); more; more--) {
        fputs(pick(joints), text);
        generate_operation(text);
    }
}

static FILE *begin(char *buffer)
{
    static const char *const brinks[] = {
        ", crowd", ", widen a", ", wear-limit 2", ", wear-limit 3", ", wear-limit 4, wear a0",
        NULL};
    static const char *const reclaimers[] = {
        "", "", "", "", "", ", manual", ", race-reclaimer", ", race-reclaimer", NULL};
    FILE *text = fmemopen(buffer, SCRIPT_CHARS, "w");
    if (!text)
        err(2, "cannot generate a scenario");
    if (roll(2)) {
        fputs(pick(catalog_states), text);
    } else {
        fprintf(text, "seed %u, ", roll(2) ? roll(10) : 0);
        fputs(pick(catalog_forms), text);
        fputs(", ", text);
        generate_operations(text, 8);
        fputs(roll(9) < 4 ? "" : pick(brinks), text);
    }
    static const char *const extras[] = {
        "", "", "", ", typed", ", typed", ", rewrite a2", ", rewrite-store b0", NULL};
    fputs(pick(extras), text);
    fputs(pick(reclaimers), text);
    if (roll(2))
        fprintf(text, ", private-after %u%s", roll(4) ? roll(3) : 99,
                roll(8) ? "" : ", lose-membarrier");
    if (!roll(4)) {
        fputs(roll(2) ? ", fail-once" : ", fail-from", text);
        fprintf(text, " %u", roll(4));
    }
    return text;
}

void generate_race(struct script *scenario)
{
    char buffer[SCRIPT_CHARS];
    FILE *text = begin(buffer);
    for (unsigned threads = 2 + roll(2); threads; threads--) {
        fputs(" | ", text);
        generate_operations(text, 4);
    }
    fclose(text);
    script_parse(scenario, EXPLORER, "%s", buffer);
}

void generate_interruption(struct script *scenario)
{
    char buffer[SCRIPT_CHARS];
    FILE *text = begin(buffer);
    fprintf(text, " | %s | ", pick(catalog_moves));
    generate_operations(text, 8);
    fclose(text);
    script_parse(scenario, EXPLORER, "%s", buffer);
}
