/* The strategies. Each runs schedules of the prepared scenario, and returns if all of them pass. */
#ifndef EXPLORE_SEARCH_H
#define EXPLORE_SEARCH_H

/* Every schedule with at most this many preemptions. A switch is free when a thread finishes or
 * has to wait. */
void search_exhaustively(unsigned preemptions);

/* `count` schedules that switch at random, some often and some seldom. */
void search_randomly(unsigned count);

/* Stops each thread at each of its steps, until the others have finished in a random order. */
void search_stalls(unsigned thread_count);

/* Threads that take turns of a few steps, writes or CASes, so that each keeps spoiling the work of
 * the others. A livelock shows as a call that exceeds STEP_BOUND. */
void search_lockstep(void);

/* Breeds a schedule that puts off the end of the first thread for as long as it can. */
void search_livelock(void);

/* One schedule, as a failure printed it. Exits with a message if `text` is not one. */
void search_replay(const char *text);

#endif
