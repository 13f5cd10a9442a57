/* A fork in the middle of the first assoc_store_create. The child starts the library again, and
 * so has every fork handler twice. */
#include "host.h"

static bool has_forked;

static void create_and_destroy(void)
{
    assoc_store_destroy(new_store(plain_config()));
}

static void create_and_fork(void)
{
    create_and_destroy();
    in_child(create_and_destroy);
}

static void fork_now(void)
{
    in_child(create_and_fork);
}

int __real_pthread_atfork(action *before, action *in_parent, action *child);

int __wrap_pthread_atfork(action *before, action *in_parent, action *child)
{
    int result = __real_pthread_atfork(before, in_parent, child);
    if (before && !has_forked) {
        has_forked = true;
        on_another_thread(fork_now);
    }
    return result;
}

int main(void)
{
    create_and_destroy();
    require(has_forked);
}
