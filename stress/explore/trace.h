/* What a run did, kept cheaply and printed only when it fails. */
#ifndef EXPLORE_TRACE_H
#define EXPLORE_TRACE_H

#include "scenario.h"

#include <check.h>

/* Notes a line for the running thread. `format` is a literal that takes up to three uintptr_t.
 * `code` is the return address of a call that the library made, or NULL. */
void trace_note(const void *code, const char *format, uintptr_t a, uintptr_t b, uintptr_t c);
#define TRACE(...) TRACE_THREE(__VA_ARGS__, 0, 0, 0, 0)
#define TRACE_THREE(format, a, b, c, ...) trace_note(NULL, format, a, b, c)

/* Begins the trace of a run of `scenario`. */
void trace_begin(const struct scenario *scenario);

/* From now on a failed check, a crash or a loop with no steps in it prints the trace, the calls,
 * the reason and the flags that replay the run, and exits with 1. */
void trace_catch_signals(void);

void trace_print(void);

#endif
