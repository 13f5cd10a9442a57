/* A fork while another thread moves an object to and fro. */
#include "scenario.h"

#define THERE object_at(1)

static size_t keys;

static void move_to_and_fro(void)
{
    require(assoc_move(store, OBJECT, THERE) == ASSOC_OK);
    require(assoc_move(store, THERE, OBJECT) == ASSOC_OK);
}

static void find_each_entry_once(void)
{
    void *holder = assoc_get(store, OBJECT, KEY) ? OBJECT : THERE;
    for (size_t k = 0; k < keys; k++)
        require(assoc_get(store, holder, key_at(k)) == A);
    require(stats_of(store).associations == keys);
    assoc_dispose(store, holder);
}

static void audit_child(void)
{
    if (stats_of(store).associations)
        find_each_entry_once();
    assoc_store_destroy(store);
    require(references(A) == 1);
}

static void fork_during_moves(void)
{
    static const size_t forms[] = {3, 4, 9, MANY_KEYS};
    for (size_t form = 0; form < COUNT(forms); form++) {
        open_store(host_config());
        set_keys(OBJECT, 0, keys = forms[form], A, ASSOC_RETAIN_NONATOMIC);
        start_repeating(move_to_and_fro);
        for (size_t i = 0; i < 50; i++)
            in_child(audit_child);
        stop_repeating();
        close_store();
    }
}

SCENARIO_OF(M4_fork_during_a_move_leaves_each_entry_at_one_address, fork_during_moves())

SCENARIO(M4_fork_finishes_a_move_before_the_hosts_own_handler)
{
    require(!pthread_atfork(NULL, NULL, find_each_entry_once));
    fork_during_moves();
}
