#include "memory/pace.h"

#include "memory/os.h"

enum {
    PAUSE_MICROSECONDS = 1000,
    PAUSE_DOUBLINGS = 4,
    /* Each this many threads that are pausing add the pause again, so that a crowd of any size
     * retires no faster than these would. */
    CROWD = 16,
    /* A shrink allocates before it retires. This many units of turnover are let off. */
    TURNOVER_SLACK = 16,
};

/* Twice the units allocated less those retired, while the backlog is large. Churn raises it. A
 * sweep does not: it adds nothing to the process's memory, and with the world stopped its pauses
 * would only keep the reader that holds up the reclaimer stopped for longer. */
static atomic_word turnover;
static atomic_word pausing;

void assoc_pace_allocated(size_t units)
{
    fetch_add(&turnover, 2 * units);
}

void assoc_pace_retired(size_t units, size_t backlog)
{
    size_t before = load_relaxed(&turnover);
    store_relaxed(&turnover, backlog >= ASSOC_BACKLOG_LARGE && before > units ? before - units : 0);
}

bool assoc_pace_pause(size_t backlog, atomic_word *news)
{
    if (backlog < ASSOC_BACKLOG_LARGE || load_relaxed(&turnover) < TURNOVER_SLACK)
        return false;
    size_t doublings = 4 * backlog / ASSOC_BACKLOG_LARGE - 4;
    long pause = PAUSE_MICROSECONDS << (doublings < PAUSE_DOUBLINGS ? doublings : PAUSE_DOUBLINGS);
    long crowds = 1 + (long)fetch_add(&pausing, 1) / CROWD;
    assoc_os_wait(news, load_relaxed(news), pause * crowds);
    fetch_add(&pausing, (uintptr_t)-1);
    return true;
}

void assoc_pace_forget_parent(void)
{
    store_relaxed(&pausing, 0);
}
