/* The symbols that such a Base defines. A program built with our header must never reach them. */
#include <stdlib.h>

void objc_setAssociatedObject(void)
{
    abort();
}

void objc_getAssociatedObject(void) __attribute__((alias("objc_setAssociatedObject")));
void objc_removeAssociatedObjects(void) __attribute__((alias("objc_setAssociatedObject")));
