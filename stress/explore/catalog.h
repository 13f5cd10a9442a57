/* The starting states and operations that the suites combine, in the language of script.h. Each
 * list ends with NULL. */
#ifndef EXPLORE_CATALOG_H
#define EXPLORE_CATALOG_H

extern const char *const catalog_states[];

/* Those of them that put a race against the hand-off, an array, and a rebuild at each level. */
extern const char *const catalog_main_states[];

/* Set-ups that give object a each of its forms, and the store a branch. */
extern const char *const catalog_forms[];

/* What one thread may do in any of those states. */
extern const char *const catalog_moves[];
extern const char *const catalog_main_moves[];

/* The moves that allocate, or that must not fail for want of memory. */
extern const char *const catalog_writes[];

/* The moves that might spoil each other's work for ever. */
extern const char *const catalog_rivals[];

/* A last thread, which forks and then works as the child. */
extern const char *const catalog_children[];

/* Whole scenarios, each aimed at a race that needs three threads or a longer story. */
extern const char *const catalog_races[];

/* More of those, with too many schedules to search as deeply on every change. */
extern const char *const catalog_long_races[];

/* Short ones, in which a word has to change and come back under a thread. */
extern const char *const catalog_deep_races[];

#endif
