/* Uses all that release 0.1.0's header offered, as C, C++, Objective-C or Objective-C++. It is
 * built with that header and with today's, and the two halves of one program must agree on every
 * key. */
#include <assoc/objc.h>

#undef NDEBUG
#include <assert.h>
#include <objc/runtime.h>

#ifndef SIDE
#define SIDE present
#endif

/* The ways to pass a key. */
enum way { TYPED, CONVERTED, IN_PARENTHESES, BY_POINTER, UNDEFINED, WAYS };

struct side {
    void (*set)(enum way way, id owner, SEL key, id value);
    id (*get)(enum way way, id owner, SEL key);
    SEL (*selector)(void);
};

#ifdef __cplusplus
extern "C" {
#endif
extern const struct side released, present;

void(objc_setAssociatedObject)(id, const void *, id, objc_AssociationPolicy);
id(objc_getAssociatedObject)(id, const void *);
void objc_removeAssociatedObjects(id);
void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject,
                                      objc_hook_setAssociatedObject *);
void assoc_objc_forbid_class(Class);
void assoc_objc_dispose(id);
const void *assoc_objc_selector_key(SEL);
#ifdef __cplusplus
}
#define KEY assoc_objc_selector_key
#else
#define KEY(key) assoc_objc_plain_key(ASSOC_OBJC_KEY(ASSOC_OBJC_KEY(key)))
#endif

#if !defined(ASSOC_OBJC_H) || !defined(objc_AssociationPolicy) || !defined(OBJC_ASSOCIATION_COPY)
#error "these were macros"
#endif
static_assert(sizeof(objc_AssociationPolicy) == sizeof(uintptr_t) && OBJC_ASSOCIATION_ASSIGN == 0 &&
                  OBJC_ASSOCIATION_RETAIN_NONATOMIC == 1 && OBJC_ASSOCIATION_COPY_NONATOMIC == 3 &&
                  OBJC_ASSOCIATION_RETAIN == 01401 && OBJC_ASSOCIATION_COPY == 01403,
              "Apple's policies");

static const objc_AssociationPolicy policy = OBJC_ASSOCIATION_RETAIN_NONATOMIC;
static const objc_hook_setAssociatedObject setter = objc_setAssociatedObject;
static id (*const getter)(id, const void *) = &objc_getAssociatedObject;
static void (*const remover)(id) = objc_removeAssociatedObjects;

static void set_without_macros(id owner, const void *key, id value);
static id get_without_macros(id owner, const void *key);

static void set(enum way way, id owner, SEL key, id value)
{
    remover(owner);
    if (way == TYPED)
        objc_setAssociatedObject(owner, key, value, policy);
    else if (way == CONVERTED)
        objc_setAssociatedObject(owner, KEY(key), value, policy);
    else if (way == IN_PARENTHESES)
        (objc_setAssociatedObject)(owner, KEY(key), value, policy);
    else if (way == BY_POINTER)
        setter(owner, assoc_objc_selector_key(key), value, policy);
    else
        set_without_macros(owner, KEY(key), value);
}

static id get(enum way way, id owner, SEL key)
{
    return way == TYPED            ? objc_getAssociatedObject(owner, key)
           : way == CONVERTED      ? objc_getAssociatedObject(owner, KEY(key))
           : way == IN_PARENTHESES ? (objc_getAssociatedObject)(owner, KEY(key))
           : way == BY_POINTER     ? getter(owner, assoc_objc_selector_key(key))
                                   : get_without_macros(owner, KEY(key));
}

static SEL selector(void)
{
#ifdef __OBJC__
    return @selector(shared);
#else
    return sel_registerName("shared");
#endif
}

const struct side SIDE = {set, get, selector};

#ifdef WITH_MAIN
int main(void)
{
    Class root = objc_getClass("NSObject");
    id owner = class_createInstance(root, 0), value = (id)root;
    const struct side *sides[] = {&released, &present};
    for (int writer = 0; writer < 2; writer++)
        for (int written = 0; written < WAYS; written++) {
            sides[writer]->set((enum way)written, owner, sides[writer]->selector(), value);
            for (int reader = 0; reader < 2; reader++)
                for (int read = 0; read < WAYS; read++)
                    assert(sides[reader]->get((enum way)read, owner, sides[reader]->selector()) ==
                           value);
            assert(!objc_getAssociatedObject(owner, NULL));
        }
    assoc_objc_dispose(owner);
    object_dispose(owner);
}
#endif

#undef objc_setAssociatedObject
#undef objc_getAssociatedObject

static void set_without_macros(id owner, const void *key, id value)
{
    objc_setAssociatedObject(owner, key, value, policy);
}

static id get_without_macros(id owner, const void *key)
{
    return objc_getAssociatedObject(owner, key);
}
