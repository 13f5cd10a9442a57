/* An Objective-C user of release 0.1.0, which makes every call. */
#include <assoc/objc.h>

#include <assert.h>
#include <objc/runtime.h>

static objc_hook_setAssociatedObject next_hook;
static int sets;

static void count_set(id object, const void *key, id value, objc_AssociationPolicy policy)
{
    sets++;
    next_hook(object, key, value, policy);
}

int main(void)
{
    static char key;
    id owner = [NSObject new], value = [NSObject new];
    assoc_objc_forbid_class(objc_getClass("NSProxy"));
    objc_setHook_setAssociatedObject(count_set, &next_hook);

    objc_setAssociatedObject(owner, @selector(hash), value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    assert(objc_getAssociatedObject(owner, sel_registerName("hash")) == value);
    objc_removeAssociatedObjects(owner);
    assert([value retainCount] == 1);

    objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_RETAIN);
    assoc_objc_dispose(owner);
    assert(objc_getAssociatedObject(owner, &key) == nil && [value retainCount] == 1);

    objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_RETAIN);
    assert([value retainCount] == 2);
    [owner release];
    assert([value retainCount] == 1 && sets == 3);
    [value release];
    return 0;
}
