/* The store's callbacks, through the entry points of ARC. Those pass over tagged pointers, copy a
 * block off the stack, and send no message to a class that leaves its counting to the runtime. */
#include "abi.h"

id objc_retain(id object);
void objc_release(id object);
id objc_autorelease(id object);
id objc_initWeak(id *slot, id target);
id objc_loadWeakRetained(id *slot);
void objc_destroyWeak(id *slot);
IMP objc_msg_lookup(id receiver, SEL selector);

static _Atomic(SEL) copy_selector, note_selector;

static void *retain(void *context, void *value)
{
    (void)context;
    return objc_retain(value);
}

static void release(void *context, void *value)
{
    (void)context;
    objc_release(value);
}

/* A block answers no message until a Foundation has given it a superclass. */
static void *copy(void *context, void *value)
{
    (void)context;
    if (is_block_class(class_of(value)))
        return objc_retain(value);
    return ((id(*)(id, SEL))objc_msg_lookup(value, copy_selector))(value, copy_selector);
}

static void autorelease(void *context, void *value)
{
    (void)context;
    objc_autorelease(value);
}

/* A target that is already dying leaves the slot nil, and so makes an entry that is dead. */
static bool weak_init(void *context, void **slot, void *target)
{
    (void)context;
    objc_initWeak((id *)slot, target);
    return true;
}

static void *weak_load(void *context, void **slot)
{
    (void)context;
    return objc_loadWeakRetained((id *)slot);
}

static void weak_destroy(void *context, void **slot)
{
    (void)context;
    objc_destroyWeak((id *)slot);
}

/* To say that a class lacks a method, this runtime takes a global lock. So it is asked only in the
 * rare program that might have this one, or whose selectors we have not seen. */
static void note_first_association(void *context, void *object)
{
    (void)context;
    assoc_objc_watch_owner(object);
    if (UNLIKELY(assoc_objc_notice_is_named || !assoc_objc_is_in_front) &&
        !is_block_class(class_of(object)) &&
        class_getInstanceMethod(object_getClass(object), note_selector))
        ((destructor)(any_function)objc_msg_lookup(object, note_selector))(object, note_selector);
}

assoc_config assoc_objc_messages(void)
{
    copy_selector = sel_registerName("copy");
    note_selector = sel_registerName("_noteAssociatedObjects");
    return (assoc_config){
        .size = sizeof(assoc_config),
        .retain = retain,
        .release = release,
        .copy = copy,
        .autorelease = autorelease,
        .weak_init = weak_init,
        .weak_load = weak_load,
        .weak_destroy = weak_destroy,
        .first_association = note_first_association,
    };
}
