/* objc.h as release 0.1.0 shipped it, less its comments. It never changes. */
#ifndef ASSOC_OBJC_H
#define ASSOC_OBJC_H
#include <assoc/assoc.h>
#include <objc/objc.h>
#ifdef __OBJC__
#import <Foundation/NSObject.h>
#endif
#define objc_AssociationPolicy assoc_policy
#define OBJC_ASSOCIATION_ASSIGN ASSOC_ASSIGN
#define OBJC_ASSOCIATION_RETAIN_NONATOMIC ASSOC_RETAIN_NONATOMIC
#define OBJC_ASSOCIATION_COPY_NONATOMIC ASSOC_COPY_NONATOMIC
#define OBJC_ASSOCIATION_RETAIN ASSOC_RETAIN
#define OBJC_ASSOCIATION_COPY ASSOC_COPY
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy);
id objc_getAssociatedObject(id object, const void *key);
void objc_removeAssociatedObjects(id object);
typedef void (*objc_hook_setAssociatedObject)(id object, const void *key, id value,
                                              objc_AssociationPolicy policy);
void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject new_hook,
                                      objc_hook_setAssociatedObject *old_hook);
void assoc_objc_forbid_class(Class cls);
void assoc_objc_dispose(id object);
const void *assoc_objc_selector_key(SEL selector);
#pragma GCC visibility pop
#ifdef __cplusplus
}
template <typename = void>
void objc_setAssociatedObject(id object, SEL key, id value, objc_AssociationPolicy policy)
{
    objc_setAssociatedObject(object, assoc_objc_selector_key(key), value, policy);
}
template <typename = void> id objc_getAssociatedObject(id object, SEL key)
{
    return objc_getAssociatedObject(object, assoc_objc_selector_key(key));
}
#else
static inline const void *assoc_objc_plain_key(const void *key)
{
    return key;
}
#define ASSOC_OBJC_KEY(key)                                                                        \
    _Generic((key), SEL : assoc_objc_selector_key, default : assoc_objc_plain_key)(key)
#define objc_setAssociatedObject(object, key, ...)                                                 \
    objc_setAssociatedObject(object, ASSOC_OBJC_KEY(key), __VA_ARGS__)
#define objc_getAssociatedObject(object, key) objc_getAssociatedObject(object, ASSOC_OBJC_KEY(key))
#endif
#endif
