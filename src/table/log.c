#include "table/log.h"

void assoc_pending_read(uintptr_t control, struct pending *pending)
{
    struct log *log = pending->log = assoc_thread_log(control);
    pending->serial = load_acquire(&log->serial);
    pending->count = control % LINE_LOG / LINE_STEP;
    for (size_t i = 0; i < pending->count; i++)
        pending->steps[i] = (struct step){(atomic_word *)load_acquire(&log->steps[i].place),
                                          load_acquire(&log->steps[i].word)};
}

uintptr_t assoc_pending_word(const struct pending *pending, atomic_word *word)
{
    for (size_t i = 0; i < pending->count; i++)
        if (pending->steps[i].place == word)
            return pending->steps[i].word;
    return load_acquire(word);
}

/* It follows a load of the busy control word, which has acquired that write's serial number. */
bool assoc_pending_stands(const struct pending *pending)
{
    return load_relaxed(&pending->log->serial) == pending->serial;
}

void assoc_log_finish(struct line *line, uintptr_t control)
{
    uintptr_t sealed = control | LINE_SEALED | (control & LINE_ARRAY ? LINE_TAINTED : 0);
    /* It acquires the log. Every step that it has to be ordered with is on the same word. */
    if (sealed != control && !ACQ_REL_WOULD_DO(cas(&line->control, control, sealed)))
        return;
    struct pending pending;
    assoc_pending_read(sealed, &pending);
    /* A sealed line is busy only once, so this shows that the log was still that write's. */
    if (load_relaxed(&line->control) != sealed)
        return;
    for (size_t i = 0; i < pending.count; i++)
        store_release(pending.steps[i].place, pending.steps[i].word);
    store_upper_release(&line->control, 0);
}
