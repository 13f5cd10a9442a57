/* Unloads a module while another thread is in a dispose that has yet to release its value. */
#include "../require.h"
#include "keys.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

static assoc_store *store;
static atomic_int value; /* the module's */
static pthread_barrier_t cue;

static void *retain_nothing(void *unused)
{
    return unused;
}

static void release_slowly(void *unused)
{
    (void)unused;
    pthread_barrier_wait(&cue);
    pthread_barrier_wait(&cue);
}

static struct key slow_key = {.retain = retain_nothing, .release = release_slowly};

static void *dispose(void *owner)
{
    assoc_dispose(store, owner);
    return NULL;
}

/* Says whether the dispose came to the slow value before the module's. */
static bool unload_during_a_dispose(bool set_slow_key_first)
{
    void *module = dlopen(MODULE, RTLD_NOW);
    require(module, "the module loads");
    struct key *key = dlsym(module, "module_key");
    require(key, "it has a key");

    static char dying, living;
    require_ok(
        assoc_set(store, &dying, set_slow_key_first ? &slow_key : key, &value, ASSOC_RETAIN));
    require_ok(
        assoc_set(store, &dying, set_slow_key_first ? key : &slow_key, &value, ASSOC_RETAIN));
    require_ok(assoc_set(store, &living, key, &value, ASSOC_RETAIN));
    key_release(key, assoc_get_retained(store, &living, key));

    pthread_t thread;
    require(pthread_create(&thread, NULL, dispose, &dying) == 0, "a thread starts");
    pthread_barrier_wait(&cue);
    key_remove_everywhere(store, key);
    require(count_associations(store) == 0, "no entry is left for a sweep to find");
    bool pending = value > 0;
    require(key_is_idle(key) == !pending, "a key is idle only after its last release");
    pthread_barrier_wait(&cue);

    while (!key_is_idle(key))
        usleep(1000);
    require(value == 0, "each reference has been released");
    require(dlclose(module) == 0, "the module unloads");
    pthread_join(thread, NULL);
    return pending;
}

int main(void)
{
    require_ok(keys_create_store(&store));
    pthread_barrier_init(&cue, NULL, 2);
    /* A dispose promises no order, so both are tried. */
    bool first = unload_during_a_dispose(true), second = unload_during_a_dispose(false);
    require(first || second, "an unload has had to wait for a release");
    assoc_store_destroy(store);
    return 0;
}
