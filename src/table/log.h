/* A write in one CAS.
 *
 * The writer notes its stores in a log of its own. One CAS then makes the line BUSY, names that log
 * and sets the cells' bits. That is the linearization point. The stores follow, and a plain store
 * of the next version, to the upper half of the control word, ends the write.
 *
 * A reader of a busy line writes nothing. It copies the log, and takes those words from the copy.
 * A writer that needs the line waits a moment, then seals it and makes the stores itself.
 *
 * I19: a SEALED line takes no other write. So a late store, the writer's or a helper's, only writes
 *      again what is there.
 * I20: a busy control word can come back, with the same thread's next write. A log's serial number
 *      rises after its steps are written and before the CAS, so the two together do not. */
#ifndef ASSOC_LOG_H
#define ASSOC_LOG_H

#include "handoff/thread.h"

struct step {
    atomic_word *place;
    uintptr_t word;
};

/* A copy of the log that a busy control word names. It counts once that word is confirmed. */
struct pending {
    struct log *log;
    uintptr_t serial;
    size_t count;
    struct step steps[LINE_WORDS];
};

void assoc_pending_read(uintptr_t control, struct pending *pending);

/* Prepares to read a line that may be busy. `room` has to last as long as the reading. */
INLINE void read_through_log(struct spot *spot, struct pending *room)
{
    if (UNLIKELY(spot->control & LINE_BUSY)) {
        assoc_pending_read(spot->control, room);
        spot->pending = room;
    }
}

/* The same for a line that a probe has found. The serial number vouches only for what is read after
 * it (I20), so a busy line's name is read again. Returns false if that has changed. Relaxed, a
 * name that has come back could be seen with the control word of the one in between. */
INLINE bool read_found_line(struct spot *spot, uintptr_t name, struct pending *room)
{
    read_through_log(spot, room);
    return LIKELY(!spot->pending) || ORDER_BY_ARGUMENT(load_acquire(&spot->line->name)) == name;
}

/* Seals a line that still has this busy control word, and finishes its write. The caller is in a
 * section, or owns the line's table, so that what the log points to is still allocated. */
void assoc_log_finish(struct line *line, uintptr_t control);

/* Makes the stores, and gives the control word the lower half of `after`, if the line is still as
 * the spot has it. The thread has a log, and the line is not sealed, busy or worn.
 * The log's release stores pair with assoc_pending_read(): a reader that sees a word of the next
 * write also sees this one ended. */
INLINE bool log_write(struct spot spot, uintptr_t after, size_t count, const struct step *steps)
{
    struct log *log = &assoc_own_thread->log;
#pragma GCC unroll 6
    for (size_t i = 0; i < count; i++) {
        store_release(&log->steps[i].place, (uintptr_t)steps[i].place);
        store_release(&log->steps[i].word, steps[i].word);
    }
    store_release(&log->serial, load_relaxed(&log->serial) + 1);
    uintptr_t busy = log->stamp + count * LINE_STEP + (uint32_t)after;
    if (UNLIKELY(!cas(&spot.line->control, spot.control, busy)))
        return false;
#pragma GCC unroll 6
    for (size_t i = 0; i < count; i++)
        store_release(steps[i].place, steps[i].word);
    store_upper_release(&spot.line->control, (uint32_t)(spot.control / LINE_VERSION) + 1);
    return true;
}

#endif
