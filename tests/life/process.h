/* What the kernel says of this process. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

size_t thread_count(void);
/* Notes how many threads there are without the library's. */
void note_rest(void);
size_t threads_beyond_rest(void);
bool is_at_rest(void);

bool signal_is_blocked(int signal);

#endif
