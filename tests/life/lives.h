/* Work on `store` that keeps the reclaimer busy, and a reader that holds it up. */
#ifndef TESTS_LIVES_H
#define TESTS_LIVES_H

#include "host.h"

/* An object with this many keys has a table, which its death retires. */
enum { MANY_KEYS = 40 };

/* No callbacks, and the system's allocator. */
assoc_config plain_config(void);

/* Gives the lane's object `keys` keys, and disposes of it. */
void live(size_t lane, size_t keys);
/* One life with MANY_KEYS. */
void retire_a_table(void);
/* Uses every path that locks or waits, on a store of its own. */
void create_collect_and_destroy(void);

/* Between these two, another thread is inside a read-side section. */
void stall_a_reader(void);
void resume_the_reader(void);

#endif
