#include "marks.h"

#include <err.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_REASON = 8 };

static const struct phrase {
    const char *words;
    struct mark mark;
} phrases[] = {
    {"relaxed would do", {.harmless = TO_RELAXED}},
    {"acquire would do", {.harmless = WITHOUT_SEQ_CST}},
    {"release would do", {.harmless = WITHOUT_SEQ_CST}},
    {"acq_rel would do", {.harmless = WITHOUT_SEQ_CST}},
    {"no scenario shows", {.by_argument = true}},
};

static struct mark marks[MAX_SITES];

struct source {
    const char *file;
    char *text;
};

/* From the slash that opens it to just past the one that closes it. */
struct comment {
    const char *start, *end;
};

static unsigned line_at(struct source source, const char *at)
{
    unsigned line = 1;
    for (const char *each = source.text; each < at; each++)
        line += *each == '\n';
    return line;
}

/* The comment's words with a space after each, so that a phrase may run over a line's end. */
static char *words_of(struct comment comment)
{
    char *words = calloc(1, (size_t)(comment.end - comment.start)), *out = words;
    if (!words)
        err(2, "no memory for a comment");
    for (const char *at = comment.start + 2; at < comment.end - 2; at++)
        if (!strchr(" *\n", *at))
            *out++ = *at;
        else if (out > words && out[-1] != ' ')
            *out++ = ' ';
    return words;
}

static const char *end_of_statement(const char *at)
{
    for (int depth = 0; *at && (depth > 0 || !strchr(";{", *at)); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

/* The narrower mark wins. */
enum scope { NO_SCOPE, WORD, FUNCTION, STATEMENT };
static enum scope scopes[MAX_SITES];

/* The code that a comment speaks of. */
struct subject {
    enum scope scope;
    const char *start, *end;
};

static struct subject subject_of(struct source source, struct comment comment)
{
    const char *line = comment.start;
    while (line > source.text && line[-1] != '\n')
        line--;
    struct subject subject = {STATEMENT, line, comment.start};
    if (line + strspn(line, " ") == comment.start)
        subject = (struct subject){STATEMENT, comment.end, end_of_statement(comment.end)};
    const char *word = strstr(subject.start, "atomic_word ");
    const char *after_name = word ? word + strcspn(word, "*;") : NULL;
    if (word && word < subject.end && *after_name == ';')
        return (struct subject){WORD, word + strlen("atomic_word "), after_name};
    const char *close = strstr(comment.end, "\n}");
    return line == comment.start && close ? (struct subject){FUNCTION, comment.end, close}
                                          : subject;
}

/* Whether the access is to a variable or a field of the declared name. */
static bool is_to(const struct site *site, struct subject word)
{
    size_t length = strcspn(word.start, "[;");
    for (const char *at = site->access + 1; *at; at++)
        if (strchr("(&>.", at[-1]) && !strncmp(at, word.start, length) && strchr("[)", at[length]))
            return true;
    return false;
}

static bool covers(struct source source, struct subject subject, const struct site *site)
{
    if (subject.scope == WORD)
        return !strncmp(site->file, source.file, strcspn(source.file, "/")) && is_to(site, subject);
    return !strcmp(site->file, source.file) && line_at(source, subject.start) <= site->line &&
           site->line <= line_at(source, subject.end);
}

static void apply(struct source source, struct comment comment, struct mark mark)
{
    struct subject subject = subject_of(source, comment);
    bool used = false;
    for (unsigned number = 0; number < site_count(); number++) {
        if (!covers(source, subject, site_numbered(number)))
            continue;
        used = true;
        if (subject.scope > scopes[number]) {
            scopes[number] = subject.scope;
            marks[number] = mark;
        }
    }
    if (!used)
        errx(1, "%s:%u: this comment covers no ordered access, or assoc-weak needs rebuilding",
             source.file, line_at(source, comment.start));
}

static void read_comment(struct source source, struct comment comment)
{
    char *words = words_of(comment);
    for (size_t i = 0; i < sizeof phrases / sizeof *phrases; i++) {
        if (!strcasestr(words, phrases[i].words))
            continue;
        if (strlen(words) < strlen(phrases[i].words) + SHORTEST_REASON)
            errx(1, "%s:%u: give the reason why %s", source.file, line_at(source, comment.start),
                 phrases[i].words);
        apply(source, comment, phrases[i].mark);
    }
    free(words);
}

static void read_source(const char *path, const char *file)
{
    struct source source = {file, NULL};
    size_t capacity = 0;
    FILE *stream = fopen(path, "r");
    if (!stream || getdelim(&source.text, &capacity, '\0', stream) < 0)
        err(2, "%s", path);
    fclose(stream);
    struct comment comment = {.end = source.text};
    while ((comment.start = strstr(comment.end, "/*")) &&
           (comment.end = strstr(comment.start + 2, "*/"))) {
        comment.end += 2;
        read_comment(source, comment);
    }
    free(source.text);
}

const struct mark *marks_read(const char *sources)
{
    char *pattern;
    glob_t found;
    if (asprintf(&pattern, "%s/{,*/}*.[ch]", sources) < 0 ||
        glob(pattern, GLOB_BRACE, NULL, &found))
        errx(2, "no sources in %s", sources);
    for (char **path = found.gl_pathv; *path; path++)
        read_source(*path, *path + strlen(sources) + 1);
    globfree(&found);
    free(pattern);
    return marks;
}
