/* A dispose detaches all of an object's entries, and then releases them one by one. A sweep cannot
 * see those that are still to be released, so each key counts its references.
 *
 * This code belongs to the host. A module that lowered its own count would still be running. */
#include "keys.h"

/* The store retains only a value that is being set, or that it still holds a reference to. So once
 * the sets have stopped, a count that has reached 0 stays there. */
static void *retain(void *context, void *value)
{
    struct key *key = context;
    key->references++;
    return key->retain(value);
}

void key_release(struct key *key, void *value)
{
    key->release(value);
    key->references--; /* the last use of the key */
}

static void release(void *key, void *value)
{
    key_release(key, value);
}

assoc_status keys_create_store(assoc_store **store)
{
    assoc_config config = {
        .size = sizeof config, .flags = ASSOC_KEY_AS_CONTEXT, .retain = retain, .release = release};
    return assoc_store_create(&config, store);
}

static bool has_key(void *wanted, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)object, (void)value, (void)policy;
    return key == wanted;
}

void key_remove_everywhere(assoc_store *store, struct key *key)
{
    assoc_remove_if(store, NULL, has_key, key);
}

bool key_is_idle(const struct key *key)
{
    return key->references == 0;
}
