#include "contender.h"

#include "program.h"
#include "values.h"

#include <dlfcn.h>
#include <pthread.h>

static void *checked(void *handle)
{
    if (!handle)
        errx(EXIT_USAGE, "%s", dlerror());
    return handle;
}

static void *do_nothing(void *argument)
{
    return argument;
}

/* glibc's mutex and malloc skip their atomic instructions until a process has had a second thread.
 * The hosts of interest have. */
static void become_multithreaded(void)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, do_nothing, NULL) == 0);
    pthread_join(thread, NULL);
}

struct contender contender_load(const char *path)
{
    become_multithreaded();
    void *library = checked(dlopen(path, RTLD_NOW));
    return (struct contender){
        .library = library,
        .store_create = checked(dlsym(library, "assoc_store_create")),
        .store_destroy = checked(dlsym(library, "assoc_store_destroy")),
        .set = checked(dlsym(library, "assoc_set")),
        .get = checked(dlsym(library, "assoc_get")),
        .get_retained = checked(dlsym(library, "assoc_get_retained")),
        .dispose = checked(dlsym(library, "assoc_dispose")),
        .collect = checked(dlsym(library, "assoc_collect")),
    };
}

void *contender_symbol(const struct contender *contender, const char *name)
{
    return checked(dlsym(contender->library, name));
}

assoc_store *contender_create_store(const struct contender *contender, assoc_config config)
{
    config.size = sizeof config;
    config.retain = config.retain ? config.retain : value_retain;
    config.release = value_release;
    /* The pool is drained at once. Under every policy, a get must test whether to use it. */
    config.autorelease = config.autorelease ? config.autorelease : value_release;
    assoc_store *store;
    REQUIRE(contender->store_create(&config, &store) == ASSOC_OK);
    return store;
}
