/* Follows objects through their lives in libobjc2, which is not patched.
 *
 * An instance dies in object_dispose, which calls the destructor of its root class last. We put
 * ours there when the first owner under that root turns up, in the class's own field and not as a
 * method: the runtime would copy an added method into every subclass, and would not notice a
 * replaced one.
 *
 * All other events reach us only if we come first in the link order, and so stand in front of the
 * runtime's functions, for its own calls too. If we do not, as when only one of a program's
 * libraries links us, we refuse the owners that would die unseen. */
#include "../forbidden.h"
#include "abi.h"

void objc_send_initialize(id object);

static struct original original_set_class = {.name = "object_setClass"},
                       original_delete_weak_refs = {.name = "objc_delete_weak_refs"},
                       original_dispose_class = {.name = "objc_disposeClassPair"},
                       original_clone_object = {.name = "object_clone_np"};

/* class_getSuperclass would crash on a block's class that no Foundation has set up. */
Class assoc_objc_superclass(Class cls)
{
    return (Class)((struct class_head *)cls)->superclass;
}

static struct class_head *root_of(struct class_head *cls)
{
    while (cls->superclass)
        cls = cls->superclass;
    return cls;
}

static void destruct(id self, SEL selector)
{
    (void)selector;
    assoc_objc_dispose(self);
}

static void destruct_after_root(id self, SEL selector)
{
    IMP own = class_getMethodImplementation((Class)root_of(class_of(self)), selector);
    ((destructor)(any_function)own)(self, selector);
    assoc_objc_dispose(self);
}

static bool is_watched(struct class_head *root)
{
    destructor present = root->cxx_destruct;
    return present == destruct || present == destruct_after_root;
}

/* Threads that race here store the same thing. */
static OUT_OF_LINE void watch_root(struct class_head *root)
{
    bool has_own = class_getInstanceMethod((Class)root, sel_registerName(".cxx_destruct"));
    if (has_own)
        objc_send_initialize((id)root); /* or it would fill the field after us */
    assoc_objc_watch_pools();
    root->cxx_destruct = has_own ? destruct_after_root : destruct;
}

/* Returns the root class of an object that can reach object_dispose, and otherwise NULL. */
INLINE struct class_head *mortal_root(struct class_head *cls)
{
    return cls && !(cls->info & CLASS_IS_META) && !is_block_class(cls) ? root_of(cls) : NULL;
}

INLINE void watch_instance(id object)
{
    struct class_head *root = mortal_root(class_of(object));
    if (root && UNLIKELY(!is_watched(root)))
        watch_root(root);
}

static void refuse_if_unseen(id owner)
{
    struct class_head *cls = class_of(owner);
    bool is_made_class = cls && cls->info & CLASS_IS_META && cls->info & CLASS_IS_MADE_AT_RUN_TIME;
    if (cls && (cls == &heap_block || is_made_class))
        FAIL("objc_setAssociatedObject: %p is a %s, whose death libassoc-objc cannot see; link the "
             "program with -lassoc-objc before -lobjc, or use LD_PRELOAD",
             (void *)owner, is_made_class ? "class made at run time" : "block on the heap");
}

void assoc_objc_watch_owner(id owner)
{
    if (UNLIKELY(!assoc_objc_is_in_front))
        refuse_if_unseen(owner);
    watch_instance(owner);
}

/* An owner may move to a class under another root. Every object counts, because one that has been
 * emptied need not be announced again when it next gets a value. */
INTERPOSED Class set_class(id object, Class cls) __asm__("object_setClass");
Class set_class(id object, Class cls)
{
    Class old = ORIGINAL(set_class)(object, cls);
    watch_instance(object);
    return old;
}

/* This is the last that the blocks runtime does with a heap block before it frees it. */
INTERPOSED BOOL delete_weak_refs(id object) __asm__("objc_delete_weak_refs");
BOOL delete_weak_refs(id object)
{
    BOOL deleted = ORIGINAL(delete_weak_refs)(object);
    if (deleted && class_of(object) == &heap_block)
        assoc_objc_dispose(object);
    return deleted;
}

INTERPOSED void dispose_class(Class cls) __asm__("objc_disposeClassPair");
void dispose_class(Class cls)
{
    if (cls) {
        id pair[] = {(id)cls, (id)class_of((id)cls)};
        for (int i = 0; i < 2; i++) {
            assoc_objc_dispose(pair[i]);
            assoc_objc_forget_class((Class)pair[i]);
        }
    }
    ORIGINAL(dispose_class)(cls);
}

INTERPOSED id clone_object(id prototype) __asm__("object_clone_np");
id clone_object(id prototype)
{
    id clone = ORIGINAL(clone_object)(prototype);
    if (clone != prototype) /* as a tagged pointer is */
        assoc_objc_inherit(clone, prototype);
    return clone;
}

/* The roots wait for their owners. These look-ups take the loader's lock, so they are done now. */
void assoc_objc_watch_deallocation(void)
{
    void *first_copy = dlsym(RTLD_DEFAULT, "assoc_objc_dispose");
    if (first_copy && !assoc_objc_in_one_image(first_copy, &assoc_objc_is_in_front))
        FAIL("libassoc-objc: the library is loaded twice");
    find_original(&original_set_class);
    find_original(&original_delete_weak_refs);
    find_original(&original_dispose_class);
    find_original(&original_clone_object);
}
