/* A whole program as it would be written for Apple's runtime: it knows nothing of our header. */
#import <objc/runtime.h>

static id ask(id receiver, SEL selector)
{
    IMP method = class_getMethodImplementation(object_getClass(receiver), selector);
    return method(receiver, selector);
}

static id helper(id owner, const void *key)
{
    return objc_getAssociatedObject(owner, key);
}

int main(void)
{
    id cls = (id)objc_getClass("NSObject");
    id owner = ask(cls, @selector(new)), value = ask(cls, @selector(new));
    objc_AssociationPolicy policy = OBJC_ASSOCIATION_RETAIN_NONATOMIC;
    objc_setAssociatedObject(owner, sel_registerName("hash"), value, policy);
    BOOL held = helper(owner, @selector(hash)) == value;
    objc_removeAssociatedObjects(owner);
    return held && !objc_getAssociatedObject(owner, @selector(hash)) ? 0 : 1;
}
