/* A library that uses libassoc-objc, for an application that knows nothing of it. */
#include "root.h"

#include <Block.h>
#include <assoc/objc.h>
#include <string.h>

#undef NDEBUG
#include <assert.h>

@interface Guest : Root {
@public
    int notices;
}
@end
@implementation Guest
- (void)_noteAssociatedObjects
{
    notices++;
}
@end

static void attach(id owner)
{
    id value = [Root new];
    objc_setAssociatedObject(owner, @selector(key), value, OBJC_ASSOCIATION_RETAIN);
    objc_release(value);
    @autoreleasepool {
        assert(objc_getAssociatedObject(owner, sel_registerName("key")) == value);
    }
}

/* Gives a value to an owner of this kind, and then ends the owner. */
void use_owner(const char *kind)
{
    if (strcmp(kind, "instance") == 0) {
        Guest *owner = [Guest new];
        attach(owner);
        assert(owner->notices == 1);
        objc_release(owner);
    } else if (strcmp(kind, "class") == 0) {
        attach(objc_getClass("Root"));
        objc_removeAssociatedObjects(objc_getClass("Root"));
    } else if (strcmp(kind, "block") == 0) {
        id block = (id)Block_copy(^{
            return kind;
        });
        attach(block);
        Block_release(block);
    } else {
        Class made = objc_allocateClassPair(objc_getClass("Root"), "Made", 0);
        objc_registerClassPair(made);
        attach(made);
        objc_disposeClassPair(made);
    }
    assert(live == 0);
}
