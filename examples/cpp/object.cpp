#include "object.hpp"

#include <assoc/assoc.h>
#include <new>

// Want of memory is the only failure that this file's arguments allow.
static void check(assoc_status status)
{
    if (status != ASSOC_OK && status != ASSOC_CONFLICT)
        throw std::bad_alloc();
}

static assoc_store *create_store()
{
    assoc_config config{};
    config.size = sizeof config;
    config.flags = ASSOC_KEY_AS_CONTEXT;
    config.retain = [](void *key, void *value) {
        static_cast<const KeyBase *>(key)->retain(value);
        return value;
    };
    config.release = [](void *key, void *value) {
        static_cast<const KeyBase *>(key)->release(value);
    };
    assoc_store *store;
    check(assoc_store_create(&config, &store));
    return store;
}

// The first Object makes it. It is never destroyed, so a static Object may die at any time.
static assoc_store *store;

Object::Object()
{
    [[maybe_unused]] static const bool once = (store = create_store());
}

Object::~Object()
{
    assoc_dispose(store, this);
}

void Object::set(const KeyBase *key, void *value)
{
    check(assoc_set(store, this, key, value, ASSOC_RETAIN));
}

void *Object::get_retained(const KeyBase *key) const noexcept
{
    return assoc_get_retained(store, this, key);
}

void *Object::get_or_set(const KeyBase *key, void *value)
{
    void *winner;
    check(assoc_get_or_set(store, this, key, value, ASSOC_RETAIN, &winner));
    return winner;
}
