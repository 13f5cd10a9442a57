/* A fiber parks in `retain`, and outlives its thread. The host's own callbacks keep thread-local
 * logs, so these are plainer. */
#include "scenario.h"

#include <ucontext.h>

static ucontext_t fiber, carrier;
static int counts[2] = {1, 1};
static bool parks;

static void *retain(void *context, void *value)
{
    (void)context;
    if (parks) {
        parks = false;
        require(!swapcontext(&fiber, &carrier));
    }
    require((*(int *)value)++ > 0);
    return value;
}

static void release(void *context, void *value)
{
    (void)context;
    require((*(int *)value)-- > 0);
}

static void read_and_park(void)
{
    parks = true;
    require(assoc_get_retained(store, OBJECT, KEY) == &counts[0]);
}

static void carry_the_fiber(void)
{
    require(!swapcontext(&carrier, &fiber));
}

/* This thread inherits what the fiber's first thread has left. */
static void read_another_value(void)
{
    require(assoc_get_retained(store, object_at(1), KEY) == &counts[1]);
    release(NULL, &counts[1]);
}

SCENARIO(C9_a_fiber_that_parked_in_retain_resumes_on_another_thread)
{
    static char stack[256 << 10];
    store = new_store((assoc_config){sizeof(assoc_config), .retain = retain, .release = release});
    for (size_t i = 0; i < COUNT(counts); i++) {
        require(assoc_set(store, object_at(i), KEY, &counts[i], ASSOC_RETAIN) == ASSOC_OK);
        release(NULL, &counts[i]);
    }
    require(!getcontext(&fiber));
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &carrier;
    makecontext(&fiber, read_and_park, 0);

    on_another_thread(carry_the_fiber);
    on_another_thread(read_another_value);
    clear_key();
    on_another_thread(carry_the_fiber);
    assoc_store_destroy(store);
    require(counts[0] == 1 && counts[1] == 0);
}
