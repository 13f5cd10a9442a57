/* Other threads and other processes. Only CTest's time-out ends a wait that would last for ever. */
#ifndef TESTS_THREADING_H
#define TESTS_THREADING_H

#include "check.h"

#include <pthread.h>
#include <unistd.h>

typedef void action(void);

pthread_t start_thread(action *work);
/* Returns PTHREAD_CANCELED or NULL. */
void *join_thread(pthread_t thread);
#define on_another_thread(work) join_thread(start_thread(work))
/* Runs `work` on `count` threads at once, each given its index, and waits for them. */
void on_threads(size_t count, void (*work)(size_t index));
/* Calls `work` over and over on a new thread, until stop_repeating(). */
pthread_t start_repeating(action *work);
void stop_repeating(void);

/* As a collector does. Returns once the thread stands in a handler for SIGUSR1. */
void stop_by_signal(pthread_t thread);
void restart_the_stopped(void);

#define WAIT_UNTIL(condition)                                                                      \
    while (!(condition))                                                                           \
    usleep(1000)

/* Forks, runs `work` in the child, and requires that it succeeds. */
void in_child(action *work);
void require_success_of(pid_t child);

#endif
