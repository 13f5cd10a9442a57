/* A scenario is a stretch of a host's life that needs a process of its own. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "lives.h"
#include "process.h"
#include "stops.h"
#include "threading.h"
#include "workload.h"

#include <pthread.h>

#define SCENARIO(name)                                                                             \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_scenario(#name, name);                                                                 \
    }                                                                                              \
    static void name(void)
void add_scenario(const char *name, action *body);

/* Calls `work` over and over on a new thread, until stop_repeating(). */
pthread_t start_repeating(action *work);
void stop_repeating(void);

#endif
