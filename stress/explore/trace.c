#include "trace.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 512 }; /* a longer trace keeps its end */

static struct line {
    const void *code;
    const char *label, *format;
    uintptr_t words[3];
    const char *thread;
} lines[LINES];
static size_t line_count;
REWOUND const char *trace_thread;

void trace_note(const void *code, const char *format, uintptr_t a, uintptr_t b, uintptr_t c)
{
    lines[line_count++ % LINES] = (struct line){code, NULL, format, {a, b, c}, trace_thread};
}

void trace_call(const char *verb, uintptr_t time)
{
    lines[line_count++ % LINES] =
        (struct line){NULL, verb, "is invoked at %lu", {time}, trace_thread};
}

void trace_clear(void)
{
    line_count = 0;
}

/* Starts addr2line on the lines from `first` on. For each that has code, it gives the address on
 * one line, then a line for each inlined function, innermost first. */
static FILE *open_sources(size_t first)
{
    char *command = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&command, &size);
    if (!text)
        err(2, "cannot print the trace");
    fputs("addr2line -afips", text);
    Dl_info library = {.dli_fname = "/proc/self/exe"};
    for (size_t i = first; i < line_count; i++) {
        const char *code = lines[i % LINES].code;
        if (code && dladdr(code, &library))
            fprintf(text, " %tx", code - 1 - (const char *)library.dli_fbase);
    }
    fprintf(text, " 0 -e '%s'", library.dli_fname);
    fclose(text);
    FILE *sources = popen(command, "r");
    free(command);
    if (!sources)
        err(2, "cannot run addr2line");
    return sources;
}

/* Prints the two innermost functions of the next address that are outside the atomics layer. */
static void print_source(FILE *sources)
{
    char text[256];
    unsigned printed = 0;
    while (fgets(text, sizeof text, sources)) {
        text[strcspn(text, "\n")] = '\0';
        const char *place = strstr(text, text[0] == ' ' ? ") " : ": ");
        if (place && !strstr(place, "atomics.h") && printed++ < 2)
            printf("%s%s", printed == 1 ? "" : " <", place + 1);
        if (ungetc(getc(sources), sources) != ' ')
            break;
    }
}

void trace_print(void)
{
    size_t first = line_count > LINES ? line_count - LINES : 0;
    fputs(first ? "  ...\n" : "", stdout);
    FILE *sources = open_sources(first);
    for (size_t i = first; i < line_count; i++) {
        const struct line *line = &lines[i % LINES];
        if (i == first || line->thread != lines[(i - 1) % LINES].thread)
            printf("%s:\n", line->thread);
        int width = line->label ? printf("    -- %s ", line->label) : printf("    ");
        width += printf(line->format, line->words[0], line->words[1], line->words[2]);
        if (line->code) {
            printf("%*s", width < 56 ? 56 - width : 0, "");
            print_source(sources);
        }
        putchar('\n');
    }
    pclose(sources);
}
