/* What a run did, kept cheaply and printed only when it fails. */
#ifndef EXPLORE_TRACE_H
#define EXPLORE_TRACE_H

#include <check.h>
#include <stdint.h>

/* Marks a variable as a part of the run, which a snapshot saves and restores. */
#define REWOUND __attribute__((section("rewound")))

/* The name of the running thread, which the scheduler keeps up. */
extern const char *trace_thread;

/* Notes a line for the running thread. `format` is a literal that takes up to three uintptr_t.
 * `code` is the return address of a call that the library made, or NULL. */
void trace_note(const void *code, const char *format, uintptr_t a, uintptr_t b, uintptr_t c);
#define TRACE(...) TRACE_THREE(__VA_ARGS__, 0, 0, 0, 0)
#define TRACE_THREE(format, a, b, c, ...) trace_note(NULL, format, a, b, c)

void trace_call(const char *verb, uintptr_t time);

void trace_clear(void);
void trace_print(void);

#endif
