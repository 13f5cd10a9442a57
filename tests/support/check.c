#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void (*check_report)(const char *complaint, const char *file, int line);

void check_fail(const char *file, int line, const char *format, ...)
{
    char complaint[1 << 14]; /* not from malloc, whose lock a frozen thread may hold */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    if (check_report)
        check_report(complaint, file, line);
    fprintf(stderr, "%s:%d: required: %s\n", file, line, complaint);
    abort();
}
