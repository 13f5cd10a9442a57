/* Seccomp filters, for the calling thread and those that it starts. Of several filters, the
 * strictest answer holds. */
#ifndef TESTS_FILTER_H
#define TESTS_FILTER_H

#include <stddef.h>
#include <sys/syscall.h>

/* These fail with ENOSYS. */
void refuse_system_calls(const int *numbers, size_t count);
/* Any other kills the process. */
void allow_only_system_calls(const int *numbers, size_t count);

#endif
