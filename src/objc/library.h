/* What the calls need of a runtime, and what they offer it. gcc/ and libobjc2/ each supply the
 * first half, and a build takes one of them.
 *
 * All of it is plain C. An Objective-C file registers its selectors from a constructor, which in a
 * static link runs after the program's own +load methods. C lets the library be ready before them.
 */
#ifndef ASSOC_OBJC_LIBRARY_H
#define ASSOC_OBJC_LIBRARY_H

#include "../compiler.h"

#include <assoc/objc.h>
#include <dlfcn.h>
#include <err.h>
#include <objc/runtime.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Apple's signatures have no way to report a failure. */
#define FAIL(...) (warnx(__VA_ARGS__), abort())

/* A cast from one type of function to another goes by way of this one. */
typedef void (*any_function)(void);

/* A function of the runtime's that one of ours hides. It may be needed before our constructor. */
struct original {
    const char *name;
    _Atomic(any_function) function;
};

INLINE any_function find_original(struct original *original)
{
    if (UNLIKELY(!original->function)) {
        /* The runtime comes before us if we are a static copy in one of the program's libraries. */
        void *next = dlsym(RTLD_NEXT, original->name);
        next = next ? next : dlsym(RTLD_DEFAULT, original->name);
        original->function = (any_function)(uintptr_t)next;
    }
    return original->function;
}

#define INTERPOSED __attribute__((visibility("default")))
#define ORIGINAL(ours) ((__typeof__(&(ours)))find_original(&original_##ours))

/* Aborts with a message if this build cannot serve the process's runtime. */
void assoc_objc_check_runtime(void);

/* Returns the configuration of the associations' store. It may run before any constructor, and on
 * several threads at once. */
assoc_config assoc_objc_messages(void);

/* Has every owner's death end in assoc_objc_dispose. It runs once, as the library is loaded. */
void assoc_objc_watch_deallocation(void);

/* Returns the superclass of any object's class. */
Class assoc_objc_superclass(Class cls);

/* A name's key is a word that identifies it, under this mask. That moves it away from every address
 * and small integer that a program might use as a key. */
#define SELECTOR_MASK ((uintptr_t)0xA5E1EC70A5E1EC70)

/* Has GNUstep Base's autorelease pools disposed of as they are recycled, if that is loaded. */
void assoc_objc_watch_pools(void);

/* Makes a get on `clone` fall back on `prototype`, for each key that the clone has never set. */
void assoc_objc_inherit(id clone, id prototype);

#endif
