#include "scenario.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum operand { NOTHING, OBJECT, OBJECT_AND_KEY, NUMBER };

static const struct {
    const char *name;
    enum operand operand;
} verbs[VERBS] = {
    [DO_SET] = {"set", OBJECT_AND_KEY},
    [DO_CLEAR] = {"clear", OBJECT_AND_KEY},
    [DO_GET] = {"get", OBJECT_AND_KEY},
    [DO_RETAINED] = {"retained", OBJECT_AND_KEY},
    [DO_GET_OR_SET] = {"get-or-set", OBJECT_AND_KEY},
    [DO_CAS] = {"cas", OBJECT_AND_KEY},
    [DO_CAS_CLEAR] = {"cas-clear", OBJECT_AND_KEY},
    [DO_SHARE] = {"share", OBJECT_AND_KEY},
    [DO_TAKE] = {"take", OBJECT_AND_KEY},
    [DO_REMOVE_ALL] = {"remove-all", OBJECT},
    [DO_DISPOSE] = {"dispose", OBJECT},
    [DO_VISIT] = {"visit", OBJECT},
    [DO_SWEEP] = {"sweep", OBJECT_AND_KEY},
    [DO_SWEEP_STORE] = {"sweep-store", OBJECT_AND_KEY},
    [DO_MOVE] = {"move", OBJECT},
    [DO_DIE] = {"die", OBJECT_AND_KEY},
    [DO_STOPPED] = {"stopped", NOTHING},
    [DO_STATS] = {"stats", NOTHING},
    [DO_COLLECT] = {"collect", NOTHING},
    [DO_BRIEF_HEAP] = {"brief-heap", NUMBER},
    [DO_EXIT] = {"exit", NOTHING},
    [DO_REWRITE] = {"rewrite", OBJECT_AND_KEY},
    [DO_REWRITE_STORE] = {"rewrite-store", OBJECT_AND_KEY},
    [DO_CROWD] = {"crowd", NOTHING},
    [DO_THIN] = {"thin", NOTHING},
    [DO_WIDEN] = {"widen", OBJECT},
    [DO_WEAR] = {"wear", OBJECT_AND_KEY},
    [DO_TIP] = {"tip", NOTHING},
    [DO_DISPERSE] = {"disperse", NOTHING},
    [DO_WARM] = {"warm", OBJECT_AND_KEY},
    [DO_RACE_RECLAIMER] = {"race-reclaimer", NOTHING},
    [DO_NO_THREAD] = {"no-thread", NOTHING},
    [DO_FAIL_ONCE] = {"fail-once", NUMBER},
    [DO_FAIL_FROM] = {"fail-from", NUMBER},
    [DO_SEED] = {"seed", NUMBER},
    [DO_WEAR_LIMIT] = {"wear-limit", NUMBER},
    [DO_PRIVATE_AFTER] = {"private-after", NUMBER},
    [DO_NO_MEMBARRIER] = {"no-membarrier", NOTHING},
    [DO_LOSE_MEMBARRIER] = {"lose-membarrier", NOTHING},
    [DO_TYPED] = {"typed", NOTHING},
    [DO_MANUAL] = {"manual", NOTHING},
};

const char *scenario_verb(enum verb verb)
{
    return verbs[verb].name;
}

static void skip_spaces(const char **text)
{
    *text += strspn(*text, " ");
}

static bool take_word(const char **text, const char *word)
{
    skip_spaces(text);
    size_t length = strcspn(*text, " ,>|");
    if (length != strlen(word) || strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

static unsigned take_symbol(const char **text, char first, unsigned count)
{
    unsigned index = (unsigned)(**text - first);
    if (index >= count)
        errx(2, "scenario: expected %c to %c at \"%s\"", first, first + count - 1, *text);
    ++*text;
    return index;
}

static struct operation take_operation(const char **text)
{
    struct operation operation = {.policy = ASSOC_RETAIN};
    while (operation.verb < VERBS && !take_word(text, verbs[operation.verb].name))
        operation.verb++;
    if (operation.verb == VERBS)
        errx(2, "scenario: expected an operation at \"%s\"", *text);
    skip_spaces(text);
    enum operand operand = verbs[operation.verb].operand;
    if (operand == OBJECT || operand == OBJECT_AND_KEY)
        operation.object = take_symbol(text, 'a', NAMED_OBJECTS);
    if (operand == OBJECT_AND_KEY || operand == NUMBER)
        operation.key = take_symbol(text, '0', operand == NUMBER ? 10 : NAMED_KEYS);
    if (operand == NUMBER && **text >= '0' && **text <= '9')
        operation.key = operation.key * 10 + take_symbol(text, '0', 10);
    if (operation.verb == DO_WEAR_LIMIT && !operation.key)
        errx(2, "scenario: the wear limit is at least 1");
    if (take_word(text, "assign"))
        operation.policy = ASSOC_ASSIGN;
    else if (take_word(text, "copy"))
        operation.policy = ASSOC_COPY;
    if (take_word(text, "weak"))
        operation.policy = ASSOC_WEAK;
    else if (take_word(text, "nonatomic"))
        operation.policy &= ASSOC_COPY_NONATOMIC;
    if (take_word(text, "system"))
        operation.policy |= ASSOC_SYSTEM;
    skip_spaces(text);
    operation.nests = **text == '>';
    return operation;
}

static void take_program(const char **text, struct program *program, bool setup)
{
    skip_spaces(text);
    if (setup && **text == '|')
        return;
    for (bool nested = false;; ++*text) {
        if (program->count == MAX_OPERATIONS)
            errx(2, "scenario: more than %d operations in a row", MAX_OPERATIONS);
        struct operation operation = take_operation(text);
        if (operation.verb >= DO_REWRITE && !setup)
            errx(2, "scenario: %s belongs in the set-up", verbs[operation.verb].name);
        if (operation.verb >= DO_EXIT && (nested || operation.nests))
            errx(2, "scenario: %s cannot nest", verbs[operation.verb].name);
        program->operations[program->count++] = operation;
        nested = operation.nests;
        if (**text != ',' && !nested)
            return;
    }
}

void scenario_parse(struct scenario *scenario, const char *format, ...)
{
    *scenario = (struct scenario){0};
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(scenario->text, sizeof scenario->text, format, arguments);
    va_end(arguments);
    if (length >= SCENARIO_CHARS)
        errx(2, "scenario: longer than %d characters", SCENARIO_CHARS - 1);
    const char *text = scenario->text;
    take_program(&text, &scenario->setup, true);
    while (*text == '|' && scenario->thread_count < MAX_THREADS) {
        text++;
        take_program(&text, &scenario->threads[scenario->thread_count++], false);
    }
    if (*text)
        errx(2, "scenario: unexpected \"%s\"", text);
    if (!scenario->thread_count)
        errx(2, "scenario: expected a bar, then 1 to %d threads", MAX_THREADS);
}
