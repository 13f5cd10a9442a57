/* The host's side of weak entries. Each callback's use of a slot is a plain access, so the library
 * has to order it. No target dies, since that takes no step of the library's. */
#ifndef WEAK_SLOTS_H
#define WEAK_SLOTS_H

#include <assoc/assoc.h>

void slots_reset(void);
void slots_configure(assoc_config *config);
/* Keeps a target alive until slots_finish(), which also requires every slot to be destroyed. */
void slots_keep(void *target);
void slots_finish(void);

#endif
