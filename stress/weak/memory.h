/* The library's memory. Each use of a block must happen after its allocation and before its
 * freeing, and its plain fields must be free of data races. No address is used twice. */
#ifndef WEAK_MEMORY_H
#define WEAK_MEMORY_H

#include "machine.h"

#include <script/frame.h>

void memory_reset(void);

/* Checks an access of any kind against its block's life. */
void memory_use(const void *address, const struct place *place);

#endif
