#include "script.h"

#include <err.h>
#include <string.h>

static const char *const names[VERBS] = {
    [SET] = "set",
    [SET_SYSTEM] = "system",
    [SET_WEAK] = "weak",
    [SET_SAME] = "same",
    [FILL] = "fill",
    [CLEAR] = "clear",
    [GET] = "get",
    [RETAINED] = "retained",
    [CROWD] = "crowd",
    [GET_BOTH] = "get-both",
    [GET_OR_SET] = "get-or-set",
    [TAKE] = "take",
    [REMOVE_ALL] = "remove-all",
    [DISPOSE] = "dispose",
    [VISIT] = "visit",
    [REMOVE_IF] = "remove-if",
    [STATS] = "stats",
    [COLLECT] = "collect",
    [BRIEF_HEAP] = "brief-heap",
    [EXIT] = "exit",
};

/* Returns what follows the step. */
static const char *parse_step(const char *text, struct step *step)
{
    size_t length = strcspn(text, " ,|");
    for (enum verb verb = SET; verb < VERBS; verb++)
        if (strlen(names[verb]) == length && strncmp(names[verb], text, length) == 0)
            step->verb = verb;
    if (!step->verb)
        errx(2, "expected a verb at \"%s\"", text);
    text += length + (text[length] == ' ');
    if (*text >= 'a' && *text < 'a' + OBJECTS)
        step->object = (unsigned)(*text++ - 'a');
    if (*text >= '0' && *text < '0' + KEYS)
        step->key = (unsigned)(*text++ - '0');
    return text;
}

struct script script_parse(const char *text)
{
    struct script script = {0};
    struct step *steps = script.setup;
    for (unsigned thread = 0, count = 0; *(text += strspn(text, " ,"));) {
        if (*text == '|' && thread < MACHINE_THREADS) {
            steps = script.threads[thread++];
            count = 0;
            text++;
        } else if (*text != '|' && count < MAX_STEPS) {
            text = parse_step(text, &steps[count++]);
        } else {
            errx(2, "too many threads or steps at \"%s\"", text);
        }
    }
    return script;
}

static struct step draw_step(enum verb verb, unsigned objects, unsigned keys)
{
    struct step step = {.verb = verb, .object = machine_random(objects)};
    step.key = machine_random(keys);
    return step;
}

struct script script_draw(void)
{
    static const enum verb verbs[] = {SET,   SET,       SET,      SET,   SET_SYSTEM, CLEAR,
                                      GET,   RETAINED,  RETAINED, TAKE,  GET_OR_SET, REMOVE_ALL,
                                      VISIT, REMOVE_IF, DISPOSE,  STATS, COLLECT,    EXIT};
    struct script script = {0};
    /* Many objects or many keys: with both, the threads would seldom meet. */
    unsigned objects = machine_random(2) ? 1 : 1 + machine_random(ELSEWHERE);
    unsigned keys = objects > 2 ? 2 : 2 + machine_random(5);
    script.setup[0] = (struct step){FILL, 0, keys - machine_random(3)};
    for (unsigned i = 1; i < objects; i++)
        script.setup[i] = draw_step(SET, objects, keys);
    for (unsigned thread = 0; thread < MACHINE_THREADS; thread++)
        for (unsigned count = 1 + machine_random(3), i = 0; i < count; i++)
            script.threads[thread][i] =
                draw_step(verbs[machine_random(sizeof verbs / sizeof *verbs)], objects, keys);
    return script;
}
