/* The classes whose instances may not have associations. */
#ifndef ASSOC_OBJC_FORBIDDEN_H
#define ASSOC_OBJC_FORBIDDEN_H

#include "lazy_store.h"

/* Each class holds itself under the NULL key. */
extern HIDDEN lazy_store assoc_objc_forbidden;

INLINE bool any_class_is_forbidden(void)
{
    return store_if_any(&assoc_objc_forbidden) != NULL;
}

bool assoc_objc_is_forbidden(id object);

/* Undoes assoc_objc_forbid_class, for a class that is going. */
void assoc_objc_forget_class(Class cls);

#endif
