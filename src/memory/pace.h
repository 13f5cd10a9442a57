/* Slows writers down while the reclaimer is far behind. All of it is a hint: no outcome depends on
 * it, and no pause is unbounded. */
#ifndef ASSOC_PACE_H
#define ASSOC_PACE_H

#include "atomics.h"
#include "scramble.h"

#include <stddef.h>

/* The backlog is counted in units of this many bytes. The checks make it small. */
#ifndef ASSOC_BACKLOG_UNIT
#define ASSOC_BACKLOG_UNIT (16 << 10)
#endif
/* From this many units on, whoever adds one pauses. Each quarter as many again doubles the pause.
 */
#ifndef ASSOC_BACKLOG_LARGE
#define ASSOC_BACKLOG_LARGE 1024
#endif

/* Rounds up or down by the block's address, so that small blocks count truly on average, and
 * seldom write a shared counter. */
static inline size_t pace_units(const void *block, size_t size)
{
    return (size + scramble((uintptr_t)block) % ASSOC_BACKLOG_UNIT) / ASSOC_BACKLOG_UNIT;
}

void assoc_pace_allocated(size_t units);
void assoc_pace_retired(size_t units, size_t backlog);

/* Pauses if that would save memory, and says whether it did. A change of `news` ends the pause. */
bool assoc_pace_pause(size_t backlog, atomic_word *news);

void assoc_pace_forget_parent(void);

#endif
