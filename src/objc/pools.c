/* GNUstep Base does not free an autorelease pool: it waits in its thread's cache to be that
 * thread's next pool. Up to release 1.31.1 each pool gets there by -dealloc. Later, one that is
 * drained along with its parent skips that, and -_disconnect: is the step that they all take. */
#include "library.h"

typedef void (*dealloc_method)(id self, SEL selector);
typedef void (*disconnect_method)(id self, SEL selector, void *thread);

static _Atomic(any_function) recycle;

static void dealloc(id self, SEL selector)
{
    ((dealloc_method)recycle)(self, selector);
    assoc_objc_dispose(self);
}

static void disconnect(id self, SEL selector, void *thread)
{
    ((disconnect_method)recycle)(self, selector, thread);
    assoc_objc_dispose(self);
}

/* Each thread that races here installs the wrapper, so that none goes on without it. */
static bool wrap(Class pool, const char *name, any_function wrapper)
{
    Method method = class_getInstanceMethod(pool, sel_registerName(name));
    if (!method)
        return false;
    any_function present = (any_function)method_getImplementation(method), first = NULL;
    if (atomic_compare_exchange_strong(&recycle, &first, present) || first == present)
        method_setImplementation(method, (IMP)wrapper);
    return true;
}

void assoc_objc_watch_pools(void)
{
    /* Another Foundation may well free its pools, whose addresses are then no longer theirs. */
    Class pool = (Class)objc_lookUpClass("NSAutoreleasePool");
    if (pool && class_getInstanceMethod(pool, sel_registerName("_reallyDealloc")) &&
        !wrap(pool, "_disconnect:", (any_function)disconnect))
        wrap(pool, "dealloc", (any_function)dealloc);
}
