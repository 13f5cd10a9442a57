/* Scenarios that are made up from a seed. */
#ifndef EXPLORE_GENERATE_H
#define EXPLORE_GENERATE_H

#include <script/script.h>

/* Two or three threads, with a few operations each. */
void generate_race(struct script *scenario);

/* Thread 0 makes one move, and thread 1 enough for whatever it has read to go and come back. */
void generate_interruption(struct script *scenario);

#endif
