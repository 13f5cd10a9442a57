/* Scenarios that are made up from a seed. */
#ifndef EXPLORE_GENERATE_H
#define EXPLORE_GENERATE_H

#include "scenario.h"

/* Two or three threads, with a few operations each. */
void generate_race(struct scenario *scenario);

/* Thread 0 makes one move, and thread 1 enough for whatever it has read to go and come back. */
void generate_interruption(struct scenario *scenario);

#endif
