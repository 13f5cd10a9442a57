#include "script.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum operand { NOTHING, NUMBER, OBJECT, KEY, COUNT }; /* the last three begin with an object */

#define VERB_ROW(name, ...) {__VA_ARGS__},
static const struct {
    const char *word;
    enum operand operand;
    enum checker checkers;
} verbs[VERBS] = {EACH_VERB(VERB_ROW)};

struct parser {
    const char *text;
    struct script *script;
    enum checker checker;
};

const char *script_verb(enum verb verb)
{
    return verbs[verb].word;
}

static bool take_word(const char **text, const char *word)
{
    *text += strspn(*text, " ");
    size_t length = strcspn(*text, " ,>|");
    if (length != strlen(word) || strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    *text += strspn(*text, " ");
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

static assoc_policy take_policy(const char **text)
{
    assoc_policy policy = take_word(text, "assign") ? ASSOC_ASSIGN
                          : take_word(text, "copy") ? ASSOC_COPY
                          : take_word(text, "weak") ? ASSOC_WEAK
                                                    : ASSOC_RETAIN;
    if (policy != ASSOC_WEAK && take_word(text, "nonatomic"))
        policy &= ASSOC_COPY_NONATOMIC;
    return policy | (take_word(text, "system") ? ASSOC_SYSTEM : 0);
}

static struct operation take_operation(const char **text, enum checker checker)
{
    struct operation operation = {0};
    while (operation.verb < VERBS && !take_word(text, verbs[operation.verb].word))
        operation.verb++;
    if (operation.verb == VERBS)
        errx(2, "scenario: expected an operation at \"%s\"", *text);
    if (!(verbs[operation.verb].checkers & checker))
        errx(2, "scenario: only the other checker has %s", verbs[operation.verb].word);
    enum operand operand = verbs[operation.verb].operand;
    if (operand >= OBJECT)
        operation.object = take_symbol(text, 'a', NAMED_OBJECTS);
    if (operand == KEY || operand == COUNT)
        operation.key = operand == KEY ? take_symbol(text, '0', NAMED_KEYS)
                                       : 1 + take_symbol(text, '1', NAMED_KEYS);
    if (operand == NUMBER)
        operation.key = take_symbol(text, '0', 10);
    if (operand == NUMBER && **text >= '0' && **text <= '9')
        operation.key = operation.key * 10 + take_symbol(text, '0', 10);
    if (operation.verb == DO_WEAR_LIMIT && operation.key < 2)
        errx(2, "scenario: the wear limit is at least 2");
    operation.policy = take_policy(text);
    operation.manner |= take_word(text, "only") ? ONLY : 0;
    operation.manner |= operation.verb == DO_SAFE_SWEEP && take_word(text, "stop") ? STOP : 0;
    operation.manner |=
        operation.verb == DO_SAFE_SWEEP && take_word(text, "in-parts") ? IN_PARTS : 0;
    operation.manner |= checker == RELACY && take_word(text, "elsewhere") ? ELSEWHERE : 0;
    if (checker == EXPLORER && (operation.verb == DO_SET || operation.verb == DO_CLEAR))
        operation.manner |= take_word(text, "stalled") ? STALLED : 0;
    if (checker == EXPLORER && operation.verb == DO_SET && !operation.manner)
        operation.manner |= take_word(text, "sealed") ? SEALED : 0;
    operation.nests = **text == '>';
    return operation;
}

static void append(struct program *program, struct operation operation)
{
    if (program->count == MAX_OPERATIONS)
        errx(2, "scenario: more than %d operations in a row", MAX_OPERATIONS);
    program->operations[program->count++] = operation;
}

static void take_program(struct parser *parser, struct program *program)
{
    struct script *script = parser->script;
    for (bool nested = false;; parser->text++) {
        struct operation operation = take_operation(&parser->text, parser->checker);
        enum verb verb = operation.verb;
        if (verb >= DO_REWRITE && program != &script->setup)
            errx(2, "scenario: %s belongs in the set-up", verbs[verb].word);
        if (operation.manner & (SEALED | STALLED) && (program != &script->setup || nested))
            errx(2, "scenario: only a call of the set-up can be sealed or stalled");
        if ((verb >= DO_EXIT || verb == DO_FILL) && (nested || operation.nests))
            errx(2, "scenario: %s cannot nest", verbs[verb].word);
        script->uses[verb] = true;
        script->settings[verb] = operation.key;
        for (unsigned key = 0; verb == DO_FILL && key < operation.key; key++)
            append(program, (struct operation){DO_SET, operation.object, key, operation.policy,
                                               operation.manner, false});
        if (verb != DO_FILL && verb < DO_SEED)
            append(program, operation);
        nested = operation.nests;
        if (*parser->text != ',' && !nested)
            return;
    }
}

void script_parse(struct script *script, enum checker checker, const char *format, ...)
{
    *script = (struct script){0};
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(script->text, sizeof script->text, format, arguments);
    va_end(arguments);
    if (length >= SCRIPT_CHARS)
        errx(2, "scenario: longer than %d characters", SCRIPT_CHARS - 1);
    struct parser parser = {script->text + strspn(script->text, " "), script, checker};
    if (*parser.text != '|')
        take_program(&parser, &script->setup);
    while (*parser.text == '|' && script->thread_count < MAX_THREADS) {
        parser.text++;
        take_program(&parser, &script->threads[script->thread_count++]);
    }
    if (*parser.text)
        errx(2, "scenario: unexpected \"%s\"", parser.text);
    if (!script->thread_count)
        errx(2, "scenario: expected a bar, then 1 to %d threads", MAX_THREADS);
}
