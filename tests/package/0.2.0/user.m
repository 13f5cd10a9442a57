/* An Objective-C user of release 0.2.0, whose header sends each kind of key to a call of its own.
 */
#include <assoc/objc.h>

#include <assert.h>
#include <objc/runtime.h>

int main(void)
{
    static char key;
    id owner = [NSObject new], value = [NSObject new];
    SEL made = sel_registerName("hash");

    objc_setAssociatedObject(owner, made, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    assert(objc_getAssociatedObject(owner, @selector(hash)) == value);
    assert(objc_getAssociatedObject(owner, (const void *)made) == value);
    assert(objc_getAssociatedObject(owner, ASSOC_OBJC_KEY(made)) == value);
    objc_removeAssociatedObjects(owner);
    assert([value retainCount] == 1);

    objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_RETAIN);
    assert([value retainCount] == 2);
    [owner release];
    assert([value retainCount] == 1);
    [value release];
    return 0;
}
