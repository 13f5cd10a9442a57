#include "marks.h"

#include <err.h>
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
    while (*at && !(strchr(";{", *at) && at[1] == '\n'))
        at++;
    return at;
}

/* Where the code that a comment speaks of ends. */
static const char *end_of_scope(struct source source, struct comment comment)
{
    const char *before = comment.start;
    while (before > source.text && before[-1] == ' ')
        before--;
    if (before > source.text && before[-1] != '\n')
        return comment.end;
    const char *end =
        before < comment.start ? end_of_statement(comment.end) : strstr(comment.end, "\n}");
    return end ? end : comment.end;
}

/* A statement's mark is read after its function's, and so overrides it. */
static void apply(struct source source, struct comment comment, struct mark mark)
{
    unsigned first = line_at(source, comment.start), covered = 0;
    unsigned last = line_at(source, end_of_scope(source, comment));
    for (unsigned number = 0; number < site_count(); number++) {
        const struct site *site = site_numbered(number);
        if (!strcmp(site->file, source.file) && first <= site->line && site->line <= last) {
            marks[number] = mark;
            covered++;
        }
    }
    if (!covered)
        errx(1, "%s:%u: this comment covers no ordered access, or assoc-weak needs rebuilding",
             source.file, first);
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

static void read_source(const char *sources, const char *file)
{
    char *path;
    if (asprintf(&path, "%s/%s", sources, file) < 0)
        err(2, "no memory for a path");
    struct source source = {file, NULL};
    size_t capacity = 0;
    FILE *stream = fopen(path, "r");
    if (!stream || getdelim(&source.text, &capacity, '\0', stream) < 0)
        err(2, "%s", path);
    fclose(stream);
    free(path);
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
    for (unsigned number = 0; number < site_count(); number++) {
        const char *file = site_numbered(number)->file;
        if (number == 0 || strcmp(file, site_numbered(number - 1)->file) != 0)
            read_source(sources, file);
    }
    return marks;
}
