/* Associated objects for Objective-C: on libobjc2, or on GCC's runtime with GNUstep Base. Link with
 * -lassoc-objc, before -lobjc.
 *
 * The getter, the setter and the removal have Apple's signatures and policies. An owner's
 * associations go when it is deallocated. Any call may race any other, and "lock-free" means what
 * it does in assoc.h, leaving aside the messages that a call sends and, on libobjc2, the first use
 * of each selector as a key and the first owner under each root class. An exception may pass
 * through any of those messages but -retain. */
#include <objc/objc.h>

/* GNUstep Base after 1.31.1 declares the calls and the policies itself. Its declarations are read
 * first, and ours are macros, so that the two cannot clash. */
#if defined(__OBJC__) && defined(__GNU_LIBOBJC__) && !defined(ASSOC_OBJC_INSIDE_BASE)
#if __has_include(<Foundation/NSObject.h>)
#import <Foundation/NSObject.h>
#endif
#endif

#ifndef ASSOC_OBJC_H
#define ASSOC_OBJC_H

#include <assoc/assoc.h>
#ifdef __GNU_LIBOBJC__
#include <assoc/compat/assoc_objc_names.h>
#endif

#define objc_AssociationPolicy assoc_policy
#define OBJC_ASSOCIATION_ASSIGN ASSOC_ASSIGN
#define OBJC_ASSOCIATION_RETAIN_NONATOMIC ASSOC_RETAIN_NONATOMIC
#define OBJC_ASSOCIATION_COPY_NONATOMIC ASSOC_COPY_NONATOMIC
#define OBJC_ASSOCIATION_RETAIN ASSOC_RETAIN
#define OBJC_ASSOCIATION_COPY ASSOC_COPY

/* On libobjc2 only: holds a value as a __weak variable does, so that it reads as nil once it has
 * died. Its sets and gets go through the runtime's weak references, which take a global lock. */
#ifdef __GNUSTEP_RUNTIME__
#define OBJC_ASSOCIATION_WEAK ASSOC_WEAK
#endif

/* GNUstep Base after 1.31.1 defines the three calls too. The library exports them under a second
 * name as well, which reaches it in any link order. */
#define objc_setAssociatedObject assoc_objc_set
#define objc_getAssociatedObject assoc_objc_get
#define objc_removeAssociatedObjects assoc_objc_remove_all

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Stores `value` under `key`. A nil value, or a copy that comes back nil, clears the key. It aborts
 * with a message on a forbidden class, on a value with a nil object or an unknown policy, and when
 * memory runs out.
 * Progress:  lock-free, once the process has made its first set.
 * Ordering:  linearizable; publishes all that the caller wrote before.
 * Messages:  -retain or -copy to the value; -_noteAssociatedObjects to an owner of any class that
 *            implements it, on its first association; -release to the old value. */
void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy);

/* Returns the value under `key`, or nil. The two atomic policies keep it alive against a concurrent
 * write. On libobjc2 the two nonatomic ones do too, as in that runtime's own getter, and so
 * does the weak one.
 * Progress:  lock-free.
 * Ordering:  linearizable; sees all that the setter wrote before storing the value.
 * Messages:  -retain, then -autorelease, under those policies. */
id objc_getAssociatedObject(id object, const void *key);

/* Detaches all of an object's associations in one step, then releases them. nil is ignored.
 * Progress:  lock-free.
 * Ordering:  linearizable.
 * Messages:  -release. */
void objc_removeAssociatedObjects(id object);

typedef void (*objc_hook_setAssociatedObject)(id object, const void *key, id value,
                                              objc_AssociationPolicy policy);

/* Routes every later set through `new_hook`, which chains by calling `*old_hook`. That is written
 * before any thread can enter `new_hook`. A known selector reaches it as assoc_objc_selector_key
 * gives it. A NULL argument aborts with a message. Apple's call of this name has done nothing since
 * objc4-818.
 * Progress:  lock-free. */
void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject new_hook,
                                      objc_hook_setAssociatedObject *old_hook);

/* From now on, a set on an instance of `cls` or of a subclass aborts, naming the object and its
 * class. Nil aborts with a message.
 * Progress:  lock-free, after the process's first such call. */
void assoc_objc_forbid_class(Class cls);

/* Does what deallocation does, as assoc_dispose. Only an object that dies or is recycled unseen
 * needs the call: on GCC's runtime, one that skips NSDeallocateObject or has a root class other
 * than NSObject and NSProxy; on libobjc2, one that skips object_dispose.
 * Progress:  lock-free.
 * Messages:  -release. */
void assoc_objc_dispose(id object);

/* Returns the key that stands for a selector's name: in these runtimes, one selector has many
 * addresses. The getter and the setter apply it to any key that they know for a selector. NULL
 * gives NULL.
 * Progress:  never waits on GCC's runtime; takes the selector table's lock on libobjc2. */
const void *assoc_objc_selector_key(SEL selector);

/* What objc_setAssociatedObject becomes for a key of type SEL. From then on that address is known
 * for a selector under any type, whoever made it and in any link order.
 * Progress:  as objc_setAssociatedObject. */
void assoc_objc_set_by_selector(id object, SEL key, id value, objc_AssociationPolicy policy);

/* What objc_getAssociatedObject becomes for a key of type SEL. Once the process has made its first
 * set, it makes the address known as assoc_objc_set_by_selector does.
 * Progress:  as objc_getAssociatedObject. */
id assoc_objc_get_by_selector(id object, SEL key);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L

/* These are templates so that a NULL key is not ambiguous: it prefers the plain functions. */
extern "C++" {
template <typename = void>
void objc_setAssociatedObject(id object, SEL key, id value, objc_AssociationPolicy policy)
{
    assoc_objc_set_by_selector(object, key, value, policy);
}

template <typename = void> id objc_getAssociatedObject(id object, SEL key)
{
    return assoc_objc_get_by_selector(object, key);
}
}

#elif !defined(__cplusplus)

static inline const void *assoc_objc_plain_key(const void *key)
{
    return key;
}

/* Gives the name's key for a key of type SEL, and any other key as it is. */
#define ASSOC_OBJC_KEY(key)                                                                        \
    _Generic((key), SEL : assoc_objc_selector_key, default : assoc_objc_plain_key)(key)

/* A comma in the object or the key, as in a variadic message, needs parentheses around it. */
#define ASSOC_OBJC_CHOOSE(call, key) _Generic((key), SEL : call##_by_selector, default : (call))
#define assoc_objc_set(object, key, ...)                                                           \
    ASSOC_OBJC_CHOOSE(assoc_objc_set, key)(object, key, __VA_ARGS__)
#define assoc_objc_get(object, key) ASSOC_OBJC_CHOOSE(assoc_objc_get, key)(object, key)

#endif

#endif
