/* LeakSanitizer's view of a store that uses the default allocator. */
#include "scenario.h"

#include <sanitizer/lsan_interface.h>
#include <stdlib.h>

/* The test's own pointer is hidden, and made on a thread whose stack is gone by the check. */
static uintptr_t hidden;
static size_t keys;

static void attach_a_block_as_value(void)
{
    set_keys(OBJECT, 1, keys, A, ASSOC_ASSIGN);
    require(!assoc_set(store, OBJECT, KEY, malloc(32), ASSOC_ASSIGN));
    hidden = ~(uintptr_t)assoc_get(store, OBJECT, KEY);
}

static void attach_to_a_block(void)
{
    void *block = malloc(32);
    hidden = ~(uintptr_t)block;
    size_t k = 0;
    do {
        require(!assoc_set(store, block, key_at(k), A, ASSOC_RETAIN));
        drop(assoc_get_retained(store, block, key_at(k)));
    } while (++k < keys);
}

static void free_the_block(void)
{
    assoc_dispose(store, OBJECT);
    assoc_dispose(store, (void *)~hidden);
    free((void *)~hidden);
}

static void require_report(action *attach, bool expected)
{
    static const size_t key_counts[] = {1, 3, 40};
    open_store(without_allocator(host_config()));
    for (size_t i = 0; i < COUNT(key_counts); i++) {
        keys = key_counts[i];
        on_another_thread(attach);
        require(__lsan_do_recoverable_leak_check() == expected);
        on_another_thread(free_the_block);
    }
    close_store();
}

SCENARIO_OF(S3_a_leaked_object_is_reported, require_report(attach_to_a_block, true))
SCENARIO_OF(S3_a_value_that_only_the_store_holds_is_not_reported,
            require_report(attach_a_block_as_value, false))

/* The store reaches the value, and the value its owner. */
static void attach_a_cycle(void)
{
    void *owner = malloc(32), *value = malloc(32);
    require(owner && value);
    *(void **)value = owner;
    require(!assoc_set(store, owner, KEY, value, ASSOC_ASSIGN));
    hidden = ~(uintptr_t)owner;
}

static assoc_verdict free_the_cycle(void *found, void *object, const void *key, void *value,
                                    assoc_policy policy)
{
    (void)key, (void)policy;
    *(size_t *)found += object == (void *)~hidden;
    free(value);
    free(object);
    return ASSOC_REMOVE;
}

SCENARIO(S3_a_cycle_is_not_reported_but_a_sweep_finds_it)
{
    open_store(plain_config());
    on_another_thread(attach_a_cycle);
    require(!__lsan_do_recoverable_leak_check());
    size_t found = 0;
    require(!assoc_sweep(store, 0, 1, free_the_cycle, &found) && found == 1);
    close_store();
}
