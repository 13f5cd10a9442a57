/* Saves and restores the whole of a run, so that a starting state is built once for all of its
 * schedules and none of them sees a trace of the last. The library is a shared object of its own,
 * so its variables can be found without knowing their names. */
#ifndef EXPLORE_SNAPSHOT_H
#define EXPLORE_SNAPSHOT_H

enum snapshot { SNAPSHOT_PRISTINE, SNAPSHOT_START, SNAPSHOT_BRINK, SNAPSHOTS };

/* Finds the library and saves SNAPSHOT_PRISTINE. */
void snapshot_init(void);

void snapshot_save(enum snapshot snapshot);
void snapshot_restore(enum snapshot snapshot);

#endif
