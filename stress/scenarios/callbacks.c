/* Callbacks that do all that C5 allows them. */
#include "scenarios.h"

enum { USUAL_DEPTH = 3, GREAT_DEPTH = 48 };
static _Thread_local unsigned depth;
static _Thread_local bool diving;

static bool may_call_store(enum event event)
{
    return event != ON_ALLOCATE && event != ON_DEALLOCATE;
}

/* Values own associations too, so that a release may start a dispose, as in Objective-C. */
static void reenter(enum event event, void *subject)
{
    if (!may_call_store(event))
        return;
    depth++;
    if (event == ON_DEATH) {
        call_dispose(subject);
        CHECK(!call_get(subject, key_at(0)), "D2: an association outlived its object");
    } else if (diving) {
        /* Each level leaves a get unfinished, and the deepest displaces what they all read. */
        if (event == ON_RETAIN && depth < GREAT_DEPTH) {
            call_get_retained(object_at(0), key_at(0));
        } else {
            diving = false;
            call_set(object_at(0), key_at(0), 1, ASSOC_RETAIN);
        }
    } else if (depth <= USUAL_DEPTH && one_in(8)) {
        if (event == ON_COPY || (event == ON_RELEASE && subject != immortal))
            call_set(subject, key_at(0), 1, owning_policy());
        else
            jostle();
    }
    depth--;
}

static void reentry_step(unsigned worker)
{
    (void)worker;
    if (one_in(256)) {
        diving = true;
        call_get_retained(object_at(0), key_at(0));
        diving = false;
    }
    jostle();
}

void stress_reentry(const struct options *options)
{
    run_steps(options, (struct host_setup){.interlude = reenter}, reentry_step);
}

/* A collect waits for every read-side section, so it hangs if a callback runs inside one. */
static void block(enum event event, void *subject)
{
    (void)subject;
    if (one_in(128))
        pause_for(roll(200) * 1e-6);
    else if (may_call_store(event) && one_in(4096))
        assoc_collect(store);
}

static void blocking_step(unsigned worker)
{
    (void)worker;
    jostle();
}

void stress_blocking(const struct options *options)
{
    run_steps(options, (struct host_setup){.interlude = block}, blocking_step);
}
