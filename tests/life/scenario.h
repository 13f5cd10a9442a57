/* A scenario is a stretch of a host's life that needs a process of its own. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "workload.h"

#define SCENARIO(name)                                                                             \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_scenario(#name, name);                                                                 \
    }                                                                                              \
    static void name(void)
void add_scenario(const char *name, action *body);

/* The exit status of one that cannot run on this system. */
enum { SKIPPED = 77 };

/* One that starts with open_store(config) and ends with close_store(). */
#define SCENARIO_WITH(name, config)                                                                \
    static void name##_body(void);                                                                 \
    SCENARIO_OF(name, open_store(config), name##_body(), close_store())                            \
    static void name##_body(void)

/* One that differs from its neighbours only in data. */
#define SCENARIO_OF(name, ...)                                                                     \
    SCENARIO(name)                                                                                 \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }

/* lives.c: work on `store` that keeps the reclaimer busy, and a reader that holds it up. */

/* An object with this many keys has a table, which its death retires. */
enum { MANY_KEYS = 40 };

/* Gives the lane's object `keys` keys, and disposes of it. */
void live(size_t lane, size_t keys);
/* One life with MANY_KEYS. */
void retire_a_table(void);
/* The same, and waits until the reclaimer has freed it. */
void reclaim_unasked(void);
/* One such life in lane 1, and a collect. */
void retire_and_collect(void);
/* Uses every path that locks or waits, on a store of its own. */
void create_collect_and_destroy(void);

/* Between these two, another thread is inside a read-side section. */
void stall_a_reader(void);
void resume_the_reader(void);

/* process.c: what the kernel says of this process. */

size_t thread_count(void);
/* Notes how many threads there are without the library's. */
void note_rest(void);
size_t threads_beyond_rest(void);
bool is_at_rest(void);

/* How often this thread has given up the processor. */
long sleeps(void);

bool signal_is_blocked(int signal);

#endif
