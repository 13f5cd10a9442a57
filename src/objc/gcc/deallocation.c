/* Finds out when an object dies.
 *
 * NSDeallocateObject calls each .cxx_destruct from the object's class up to its root, so one on the
 * root runs last, after every -dealloc and C++ destructor, just before the memory is freed.
 * Replacing -dealloc would miss the classes that call NSDeallocateObject themselves, and a mark on
 * the owner's class would be lost when that class changes, as it does under key-value observing. */
#include "../library.h"

/* The symbol by which compiled Objective-C depends on a class. Using it keeps GNUstep Base linked
 * under --as-needed, and so initialised before this library. */
extern const char __objc_class_name_NSObject;
__attribute__((used)) static const char *const needs_foundation = &__objc_class_name_NSObject;

Class assoc_objc_superclass(Class cls)
{
    return class_getSuperclass(cls);
}

static void destruct(id self, SEL selector)
{
    (void)selector;
    assoc_objc_dispose(self);
}

static void watch_root(const char *name)
{
    if (!class_addMethod(objc_getRequiredClass(name), sel_registerName(".cxx_destruct"),
                         (IMP)(any_function)destruct, "v@:"))
        FAIL("libassoc-objc: a root class already has .cxx_destruct; is the library loaded twice?");
}

void assoc_objc_watch_deallocation(void)
{
    watch_root("NSObject");
    watch_root("NSProxy");
    assoc_objc_watch_pools();
}
