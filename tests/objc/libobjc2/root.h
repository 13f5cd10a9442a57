/* A root class, so that these programs need no Foundation. */
#ifndef TESTS_OBJC_LIBOBJC2_ROOT_H
#define TESTS_OBJC_LIBOBJC2_ROOT_H

#include <objc/runtime.h>

#include <objc/objc-arc.h>

/* The number of instances alive. */
extern _Atomic long live;

__attribute__((objc_root_class))
@interface Root {
    Class isa;
}
+ (id)new;
- (void)dealloc;
/* Returns a new object. */
- (id)copy;
@end

/* Gives a root class the methods of Root, and returns it. This takes a name because ARC would
 * retain the class too early where the runtime's headers return it as an `id`, as 2.2's do. */
Class make_like_root(const char *name);

/* Returns a new root class with those methods. */
Class new_root_class(const char *name);

#endif
