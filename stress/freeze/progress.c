#include "freezer.h"

enum { USUAL_STEPS = 100, ROUNDS_PER_COLLECT = 16 };

static void collect(void)
{
    assoc_collect(store);
}

void progress_round(unsigned threads, enum event where)
{
    /* A collect would wait for a second frozen thread, as M3 allows. */
    bool collects = where == ON_DEALLOCATE || one_in(16);
    struct team victims = {0, collects || one_in(2) ? 1 : 1 + roll(threads - 1)};
    struct team others = {victims.end, threads};
    /* Now and then a whole cycle of the field, which resizes every shard under the victims. */
    unsigned steps = one_in(64) ? 2 * FIELD_CYCLE / (threads - victims.end) : USUAL_STEPS;

    freezer_freeze(victims, where, collects ? collect : NULL);
    freezer_work(others, steps);
    freezer_thaw(victims);
    if (one_in(ROUNDS_PER_COLLECT))
        collect();
}
