/* The classes whose instances may not have associations. */
#ifndef ASSOC_OBJC_FORBIDDEN_H
#define ASSOC_OBJC_FORBIDDEN_H

#include "library.h"

/* Aborts with a message if it cannot. */
void assoc_objc_add_forbidden(Class cls);

bool assoc_objc_is_forbidden(id object);

/* Undoes assoc_objc_add_forbidden, for a class that is going. */
void assoc_objc_forget_class(Class cls);

#endif
