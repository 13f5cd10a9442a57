/* Nothing changes while the workers are frozen, so a get of each key that they use is an oracle. */
#include "freezer.h"

enum { OBJECTS = FIELD_START + FIELD_OBJECTS };

static unsigned keys_of(size_t object)
{
    return object < FIELD_START ? MANY_KEYS : FIELD_KEYS;
}

void check_stopped_visits(void)
{
    static struct sighting of_store[OBJECTS * MANY_KEYS], of_object[MANY_KEYS];
    check_invariants();
    call_visit_with(NULL, &(struct visit){0, OBJECTS, MANY_KEYS, keys_of, true, .seen = of_store});
    for (size_t i = 0; i < OBJECTS; i++) {
        call_visit_with(object_at(i),
                        &(struct visit){i, 1, keys_of(i), .stopped = true, of_object});
        for (unsigned key = 0; key < keys_of(i); key++) {
            struct call get = {CALL_GET_RETAINED, .object = object_at(i), key_at(key)};
            call_make(&get);
            void *value = get.loaded ? NULL : get.result;
            void *in_store = of_store[i * MANY_KEYS + key].value;
            CHECK(value == in_store && value == of_object[key].value,
                  "X6: o%zu k%u holds %p, but the visits gave %p and %p", i, key, value, in_store,
                  of_object[key].value);
            value_release(get.held);
        }
    }
}
