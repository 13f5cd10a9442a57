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

/* Only libobjc2 has it. */
extern const char libobjc2_loader[] __asm__("__objc_load") __attribute__((weak));

void assoc_objc_check_runtime(void)
{
    if (libobjc2_loader)
        FAIL("libassoc-objc: this build is for GCC's Objective-C runtime, but the program uses "
             "libobjc2; build libassoc with -DASSOC_OBJC_RUNTIME=libobjc2");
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
