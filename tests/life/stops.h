/* Stopping threads as a collector does. */
#ifndef TESTS_STOPS_H
#define TESTS_STOPS_H

#include <pthread.h>

/* Returns once the thread stands in a handler for SIGUSR1. */
void stop_by_signal(pthread_t thread);
void restart_the_stopped(void);

#endif
