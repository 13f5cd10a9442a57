/* Stands in for the library's grace.c. A grace period ends at the very step at which the last
 * section that it has to wait for does. */
#include "callbacks.h"
#include "scheduler.h"
#include "snapshot.h"
#include "system.h"
#include "trace.h"

#include <memory/grace.h>

static REWOUND unsigned depths[ACTORS];
static REWOUND unsigned awaited[ACTORS]; /* by each thread: a bit for each other */

bool system_in_section(void)
{
    return depths[scheduler_self()];
}

void assoc_grace_enter(void)
{
    if (!depths[scheduler_self()]++)
        TRACE("enter a section");
}

/* The step comes after, so that a plain read beyond the section can meet the poison. */
void assoc_grace_leave(void)
{
    unsigned self = scheduler_self();
    CHECK(depths[self], "a section is left that was never entered");
    if (--depths[self])
        return;
    TRACE("leave the section");
    for (unsigned waiter = 0; waiter < ACTORS; waiter++) {
        if (awaited[waiter] == 1U << self)
            scheduler_wake(waiter);
        awaited[waiter] &= ~(1U << self);
    }
    scheduler_step(STEP_OTHER);
}

void assoc_grace_wait(void)
{
    unsigned self = scheduler_self();
    CHECK(frame_may_wait() && !depths[self], "C2: a grace period is awaited where none may be");
    scheduler_step(STEP_OTHER);
    for (unsigned reader = 0; reader < ACTORS; reader++)
        awaited[self] |= (unsigned)(depths[reader] != 0) << reader;
    TRACE("a grace period begins");
    if (awaited[self])
        scheduler_block();
    TRACE("the grace period ends");
}

bool assoc_grace_start(void)
{
    return true;
}

bool assoc_grace_leave_fork_to_host(void)
{
    return true;
}
