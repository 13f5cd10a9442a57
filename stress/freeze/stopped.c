/* Nothing changes while the workers are frozen, so a get of every key that they use is an oracle.
 */
#include "stopped.h"

#include "check.h"
#include "host/field.h"
#include "host/tally.h"

enum { OBJECTS = FIELD_START + FIELD_OBJECTS };

struct visit {
    void *object;
    void *values[MANY_KEYS];
};

static unsigned keys_of(size_t object)
{
    return object < FIELD_START ? MANY_KEYS : FIELD_KEYS;
}

static void note(void **values, void *object, const void *key, void *value, assoc_policy policy)
{
    size_t index = object_index(object);
    CHECK(index < OBJECTS && key_index(key) < keys_of(index) && value,
          "X6: object %p, key %p was never set", object, key);
    CHECK(!values[key_index(key)], "X6: object %p, key %p was reported twice", object, key);
    CHECK(((policy & ~(assoc_policy)ASSOC_SYSTEM) == ASSOC_ASSIGN) == (value == &immortal),
          "X6: a value was reported with another's policy");
    value_inspect(value, object, key);
    values[key_index(key)] = value;
}

static bool note_in_object(void *argument, void *object, const void *key, void *value,
                           assoc_policy policy)
{
    struct visit *visit = argument;
    CHECK(object == visit->object, "X6: a visit of one object reported another");
    note(visit->values, object, key, value, policy);
    return true;
}

static bool note_in_store(void *argument, void *object, const void *key, void *value,
                          assoc_policy policy)
{
    struct visit *visits = argument;
    note(visits[object_index(object) % OBJECTS].values, object, key, value, policy);
    return true;
}

static long callbacks_so_far(void)
{
    return tally_mine(TALLY_RETAINS) + tally_mine(TALLY_RELEASES) + tally_mine(TALLY_TABLES);
}

void check_stopped_visits(void)
{
    static struct visit of_store[OBJECTS], of_object[OBJECTS];
    long callbacks = callbacks_so_far();
    assoc_visit_stopped(store, NULL, note_in_store, of_store);
    for (size_t i = 0; i < OBJECTS; i++) {
        of_object[i].object = object_at(i);
        assoc_visit_stopped(store, object_at(i), note_in_object, &of_object[i]);
    }
    CHECK(callbacks_so_far() == callbacks, "X6: a stopped visit retained, released or allocated");

    for (size_t i = 0; i < OBJECTS; i++) {
        for (unsigned key = 0; key < keys_of(i); key++) {
            struct value *value = assoc_get_retained(store, object_at(i), key_at(key));
            CHECK(value == of_store[i].values[key] && value == of_object[i].values[key],
                  "X6: object %p, key %p holds %p, but the visits gave %p and %p", object_at(i),
                  key_at(key), (void *)value, of_store[i].values[key], of_object[i].values[key]);
            host_drop(value);
            of_store[i].values[key] = of_object[i].values[key] = NULL;
        }
    }
}
