/* Makes a scenario's calls through the shared runtime. Each callback is a step. */
#ifndef EXPLORE_HOST_H
#define EXPLORE_HOST_H

#include <script/frame.h>

/* The calls of this run. */
extern struct history host_history;

void host_open(const struct script *script);

/* Says that the scenario uses this key, so that visits must account for it. */
void host_expect(unsigned object, unsigned key);

/* Notes what the key holds now, for `cas` to expect. */
void host_note_start(unsigned object, unsigned key);

/* Adds a stopped visit to the history, and checks that gets and the statistics agree with it. */
void host_audit(void);

/* Destroys the store, and checks that every byte and reference came back, unless a fork lost some.
 */
void host_close(void);

#endif
