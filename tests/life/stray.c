/* A reader of a frozen line is paid, and forks as it releases its spare reference. A signal parks a
 * writer again and again, until it is caught in a rebuild; only the library's count can tell. */
#include "scenario.h"

#include <handoff/hazard.h>

static pid_t child = -1;

static void rebuild_the_record(void)
{
    set_keys(OBJECT, MANY_KEYS, 500, A, ASSOC_ASSIGN);
    set_keys(OBJECT, MANY_KEYS, 500, NULL, ASSOC_ASSIGN);
    assoc_collect(store);
}

static void fork_now(void)
{
    child = fork();
    require(child >= 0);
}

static void pay_if_stray(void)
{
    if (!load(&assoc_strays.all))
        return;
    clear_key();
    during(RELEASE, 0, fork_now);
}

static void store_a_sole_reference(void)
{
    void *value = new_value();
    require(assoc_set(store, OBJECT, KEY, value, ASSOC_RETAIN) == ASSOC_OK);
    disown(value);
}

static void read_with(action *hook)
{
    during(RETAIN, 0, hook);
    void *value = assoc_get_retained(store, OBJECT, KEY);
    require(references(value) > 0);
    drop(value);
}

SCENARIO(M4_fork_in_the_release_of_a_strays_spare)
{
    /* Manual, or the fork might wait for the parked writer. */
    open_store(with_flags(host_config(), ASSOC_MANUAL_COLLECT));
    store_a_sole_reference();
    set_keys(OBJECT, 1, MANY_KEYS, A, ASSOC_ASSIGN);
    read_with(NULL);

    pthread_t writer = start_repeating(rebuild_the_record);
    while (child < 0) {
        usleep(50);
        stop_by_signal(writer);
        read_with(pay_if_stray);
        if (child != 0)
            restart_the_stopped();
    }
    require(load(&assoc_strays.all) == 0);
    store_a_sole_reference();
    read_with(clear_key);
    if (child == 0)
        _exit(0);
    require_success_of(child);
    stop_repeating();
    close_store();
}
