/* Stacks that take turns on one thread. A switch makes no system call. */
#ifndef EXPLORE_FIBER_H
#define EXPLORE_FIBER_H

#include <setjmp.h>

/* One that is all zero stands for the stack that the program started on. */
struct fiber {
    sigjmp_buf beginning, resume;
    void (*body)(void);
};

/* Gives `fiber` a stack, on which it calls `body` again and again. */
void fiber_create(struct fiber *fiber, void (*body)(void));

/* Drops what a suspended fiber was doing: it will begin its body anew. */
void fiber_abandon(struct fiber *fiber);

/* Suspends `from`, which is running, and resumes `to`. */
void fiber_switch(struct fiber *from, struct fiber *to);

#endif
