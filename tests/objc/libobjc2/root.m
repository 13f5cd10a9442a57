#include "root.h"

#include <stdlib.h>

_Atomic long live;

@implementation Root
+ (id)new
{
    live++;
    return class_createInstance(self, 0);
}

- (void)dealloc
{
    object_dispose(self);
    live--;
}

- (id)copy
{
    return [object_getClass(self) new];
}

- (id)retain
{
    return objc_retain_fast_np(self);
}

- (void)release
{
    objc_release_fast_np(self);
}

/* Has the runtime keep the count. */
- (void)_ARCCompliantRetainRelease
{
}
@end

static void copy_methods(Class from, Class to)
{
    Method *methods = class_copyMethodList(from, NULL);
    for (Method *method = methods; *method; method++)
        class_addMethod(to, method_getName(*method), method_getImplementation(*method),
                        method_getTypeEncoding(*method));
    free((void *)methods);
}

Class make_like_root(const char *name)
{
    Class root = objc_getRequiredClass("Root"), cls = objc_getRequiredClass(name);
    copy_methods(root, cls);
    copy_methods(object_getClass(root), object_getClass(cls));
    return cls;
}

Class new_root_class(const char *name)
{
    Class cls = objc_allocateClassPair(Nil, name, 0);
    class_addIvar(cls, "isa", sizeof(Class), 3, "#");
    objc_registerClassPair(cls);
    return make_like_root(name);
}
