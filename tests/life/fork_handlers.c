/* The host's fork handlers call the library. They are registered as early as a program can: before
 * all of the library's if it is linked statically, and otherwise before the one that prepares. */
#include "scenario.h"

#include <stdlib.h>
#include <string.h>

enum stage { PREPARE, PARENT, CHILD, STAGES };
static action *handlers[STAGES];

static void handle(enum stage stage)
{
    if (handlers[stage])
        handlers[stage]();
}

static void prepare(void)
{
    handle(PREPARE);
}

static void parent(void)
{
    handle(PARENT);
}

static void child(void)
{
    handle(CHILD);
}

__attribute__((constructor(101))) static void register_handlers(void)
{
    require(!pthread_atfork(prepare, parent, child));
}

static void use_everything(void)
{
    retire_a_table();
    assoc_collect(store);
    create_collect_and_destroy();
    retire_a_table();
}

/* A second reclaimer would outlive the store. */
static void finish_alone(void)
{
    use_everything();
    WAIT_UNTIL(nothing_is_retired());
    assoc_store_destroy(store);
    require(thread_count() == 1);
}

static void fork_a_child(void)
{
    in_child(finish_alone);
}

/* The thread that forks has never called the library. The reclaimer is absent, then present. */
static void fork_with(enum stage stage, action *handler)
{
    open_store(plain_config());
    handlers[stage] = handler;
    for (size_t i = 0; i < 4; i++) {
        on_another_thread(fork_a_child);
        retire_a_table();
    }
    close_store();
}

SCENARIO_OF(M4_a_handler_calls_before_the_fork, fork_with(PREPARE, use_everything))
SCENARIO_OF(M4_a_handler_calls_in_the_parent, fork_with(PARENT, use_everything))
SCENARIO_OF(M4_a_handler_calls_in_the_child, fork_with(CHILD, use_everything))

SCENARIO_WITH(M4_a_handler_only_sets_in_the_child, plain_config())
{
    handlers[CHILD] = retire_a_table;
    fork_a_child();
}

static void do_nothing(void)
{
}

static void fork_once_more(void)
{
    handlers[CHILD] = NULL;
    in_child(do_nothing);
}

SCENARIO(M4_a_handler_forks_in_the_child)
{
    char libc[32] = "";
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
    if (strverscmp(libc, "glibc 2.36") < 0)
        exit(SKIPPED); /* the C library holds a lock around the handlers */
    fork_with(CHILD, fork_once_more);
}

static pthread_mutex_t host_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_and_collect(void)
{
    require(!pthread_mutex_lock(&host_lock));
    retire_a_table();
    assoc_collect(store);
}

static void unlock(void)
{
    require(!pthread_mutex_unlock(&host_lock));
}

static void keep_forking(size_t index)
{
    (void)index;
    for (size_t i = 0; i < 20; i++)
        in_child(retire_a_table);
}

/* Since glibc 2.36, two forks can be in their handlers at once. */
SCENARIO_WITH(M4_a_handler_locks_and_calls_while_another_thread_forks, plain_config())
{
    handlers[PREPARE] = lock_and_collect;
    handlers[PARENT] = handlers[CHILD] = unlock;
    on_threads(2, keep_forking);
}
