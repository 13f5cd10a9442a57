/* What we use of libobjc2 beyond the calls that both runtimes have: the layouts that clang emits
 * for it (the gnustep-2.0 ABI), and the functions that we stand in front of. Nothing here needs its
 * headers, so that this folder is checked on machines without them. */
#ifndef ASSOC_OBJC_LIBOBJC2_ABI_H
#define ASSOC_OBJC_LIBOBJC2_ABI_H

#include "../keys.h"

typedef void (*destructor)(id self, SEL selector);

/* How a class begins. */
struct class_head {
    struct class_head *metaclass, *superclass;
    const char *name;
    long version;
    unsigned long info;
    long instance_size;
    void *ivars, *methods, *dispatch_table, *subclasses, *cxx_construct;
    _Atomic(destructor) cxx_destruct; /* object_dispose calls each one, from the leaf to the root */
};
enum { CLASS_IS_META = 1, CLASS_IS_MADE_AT_RUN_TIME = 1 << 10 };

/* How the argument of __objc_load begins. Each image has one. */
struct image_head {
    uint64_t version; /* 0 until it is loaded */
    const struct selector *selectors, *selectors_end;
};

/* Weak, because the blocks runtime may be a library of its own, which the program need not use. */
extern struct class_head heap_block __asm__("_NSConcreteMallocBlock") __attribute__((weak));
extern struct class_head stack_block __asm__("_NSConcreteStackBlock") __attribute__((weak));
extern struct class_head global_block __asm__("_NSConcreteGlobalBlock") __attribute__((weak));

/* Returns an object's class, hidden or not, and NULL for nil or a tagged pointer. */
INLINE struct class_head *class_of(id object)
{
    uintptr_t tag_bits = sizeof(id) == 4 ? 1 : 7;
    return !object || ((uintptr_t)object & tag_bits) ? NULL : *(struct class_head **)object;
}

INLINE bool is_block_class(const struct class_head *cls)
{
    return cls && (cls == &heap_block || cls == &stack_block || cls == &global_block);
}

/* Sees to it that the death of an owner is noticed. */
void assoc_objc_watch_owner(id owner);

bool assoc_objc_in_one_image(const void *a, const void *b);

/* Says whether the runtime's calls to its own functions come to ours. */
extern HIDDEN atomic_bool assoc_objc_is_in_front;

/* Says whether any code that we saw loaded has the selector _noteAssociatedObjects. */
extern HIDDEN atomic_bool assoc_objc_notice_is_named;

#endif
