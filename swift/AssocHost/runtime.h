/* What compiled Swift calls to keep its references. The language could hold a weak or an unowned
 * one for us only in a box of its own. */
#ifndef ASSOC_SWIFT_RUNTIME_H
#define ASSOC_SWIFT_RUNTIME_H

#include <stdbool.h>

void *swift_retain(void *object);
void swift_release(void *object);

void *swift_weakInit(void **slot, void *object);
void *swift_weakLoadStrong(void **slot);
void swift_weakDestroy(void **slot);

/* An unowned reference lets an object's deinit run, but keeps its memory and its counts. */
void *swift_unownedRetain(void *object);
void swift_unownedRelease(void *object);

/* Whether the object's deinit has begun. It only reads the counts. */
bool swift_isDeallocating(void *object);

#endif
