/* A writer gives a rebuild of a large record time to finish, but only one that is under way. */
#include "scenario.h"

static void require_a_prompt_set(size_t key)
{
    long before = sleeps();
    set_keys(OBJECT, key, key + 1, B, ASSOC_ASSIGN);
    require(sleeps() - before < 8);
}

SCENARIO_WITH(D3_a_set_does_not_wait_after_a_huge_record_was_spared,
              with_flags(plain_config(), ASSOC_MANUAL_COLLECT))
{
    enum { KEYS = 1000000 };
    set_keys(OBJECT, 0, KEYS, A, ASSOC_ASSIGN | ASSOC_SYSTEM);
    require(assoc_remove_all(store, OBJECT) == ASSOC_OK);
    require_a_prompt_set(KEYS);
}

SCENARIO_WITH(C2_a_set_does_not_wait_for_a_rebuild_of_a_huge_record_that_failed,
              with_flags(host_config(), ASSOC_MANUAL_COLLECT))
{
    size_t keys = 100000;
    set_keys(OBJECT, 0, keys, A, ASSOC_ASSIGN);
    fail_allocations(0, SIZE_MAX);
    while (assoc_set(store, OBJECT, key_at(keys), A, ASSOC_ASSIGN) == ASSOC_OK)
        keys++;
    require(assoc_set(store, OBJECT, KEY, A, ASSOC_ASSIGN | ASSOC_SYSTEM) == ASSOC_OK);
    require(assoc_remove_all(store, OBJECT) == ASSOC_NO_MEMORY);
    fail_allocations(0, 0);
    require_a_prompt_set(keys);
}
