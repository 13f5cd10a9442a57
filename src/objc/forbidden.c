#include "forbidden.h"

#include "lazy_store.h"

/* Each class holds itself under the NULL key. */
static lazy_store forbidden;

bool assoc_objc_is_forbidden(id object)
{
    assoc_store *classes = store_if_any(&forbidden);
    if (classes)
        for (Class cls = object_getClass(object); cls; cls = assoc_objc_superclass(cls))
            if (assoc_get(classes, cls, NULL))
                return true;
    return false;
}

void assoc_objc_add_forbidden(Class cls)
{
    assoc_status status = ASSOC_INVALID;
    if (cls)
        status = assoc_set(assoc_objc_store_of(&forbidden, NULL), cls, NULL, cls, ASSOC_ASSIGN);
    if (status != ASSOC_OK)
        FAIL("assoc_objc_forbid_class: %s", assoc_status_message(status));
}

void assoc_objc_forget_class(Class cls)
{
    assoc_store *classes = store_if_any(&forbidden);
    if (classes)
        assoc_dispose(classes, cls);
}
