/* A chain of objects that each own the next dies by recursion. */
#include "scenario.h"

#include <stdint.h>
#include <stdio.h>

enum { LINKS = 100, MOST_BYTES_A_LINK = 130 };

static uintptr_t depths[LINKS];
static size_t deaths;

static void *retain(void *context, void *value)
{
    (void)context;
    return value;
}

/* It ends in a jump, so the frames that pile up are all the library's. */
static void release(void *context, void *value)
{
    (void)context;
    depths[deaths++] = (uintptr_t)__builtin_frame_address(0);
    assoc_dispose(store, value);
}

SCENARIO(D2_a_link_of_a_chain_takes_little_stack)
{
    store = new_store((assoc_config){sizeof(assoc_config), .retain = retain, .release = release});
    for (size_t keys = 1; keys <= 17; keys++) {
        for (size_t link = 0; link < LINKS; link++) {
            require(!assoc_set(store, object_at(link), KEY, object_at(link + 1), ASSOC_RETAIN));
            set_keys(object_at(link), 1, keys, A, ASSOC_ASSIGN);
        }
        deaths = 0;
        assoc_dispose(store, object_at(0));
        size_t bytes = (depths[0] - depths[LINKS - 1]) / (LINKS - 1);
        printf("%zu keys: %zu bytes a link\n", keys, bytes);
        require(deaths == LINKS && bytes <= MOST_BYTES_A_LINK);
    }
    assoc_store_destroy(store);
}
