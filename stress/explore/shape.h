/* All that the explorer knows of the library's tables. Nothing here takes a step. */
#ifndef EXPLORE_SHAPE_H
#define EXPLORE_SHAPE_H

#include <stdbool.h>

/* Takes the `number`th hash, where 0 makes every name collide. Under any other, a and b part at the
 * trie's first branch. */
void shape_choose_hash(unsigned number);

/* Whether the object goes the same way as a at that branch. */
bool shape_is_near_a(unsigned object);

/* Fails the run if the tables break one of their invariants. */
void shape_check(void);

/* Draws the store, until the next call: `[(a:small * . .) (b . . .) () ()]` is a branch over two
 * tables, in which `*` is one of the crowd and `.` an empty line. */
const char *shape_draw(void);

#endif
