/* The store's callbacks, as messages. */
#include "../library.h"

#include <objc/message.h>

static _Atomic(SEL) retain_selector, release_selector, copy_selector, autorelease_selector,
    note_selector;

static void *ask(id receiver, SEL selector)
{
    return ((id(*)(id, SEL))objc_msg_lookup(receiver, selector))(receiver, selector);
}

static void tell(id receiver, SEL selector)
{
    ((void (*)(id, SEL))(any_function)objc_msg_lookup(receiver, selector))(receiver, selector);
}

static void *retain(void *context, void *value)
{
    (void)context;
    return ask(value, retain_selector);
}

static void release(void *context, void *value)
{
    (void)context;
    tell(value, release_selector);
}

static void *copy(void *context, void *value)
{
    (void)context;
    return ask(value, copy_selector);
}

static void autorelease(void *context, void *value)
{
    (void)context;
    ask(value, autorelease_selector);
}

/* Asks the runtime and not the object: a proxy would forward -respondsToSelector:. */
static void note_first_association(void *context, void *object)
{
    (void)context;
    if (class_respondsToSelector(object_getClass(object), note_selector))
        tell(object, note_selector);
}

assoc_config assoc_objc_messages(void)
{
    retain_selector = sel_registerName("retain");
    release_selector = sel_registerName("release");
    copy_selector = sel_registerName("copy");
    autorelease_selector = sel_registerName("autorelease");
    note_selector = sel_registerName("_noteAssociatedObjects");
    return (assoc_config){
        .size = sizeof(assoc_config),
        .retain = retain,
        .release = release,
        .copy = copy,
        .autorelease = autorelease,
        .first_association = note_first_association,
    };
}
