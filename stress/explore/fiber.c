#undef _FORTIFY_SOURCE /* its longjmp refuses to change stacks */
#include "fiber.h"

#include <err.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 20 };

static struct fiber creator, *newborn;

static void start(void)
{
    struct fiber *volatile self = newborn;
    if (!sigsetjmp(self->beginning, 0))
        siglongjmp(creator.resume, 1);
    for (;;)
        self->body();
}

void fiber_create(struct fiber *fiber, void (*body)(void))
{
    void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    ucontext_t context;
    if (stack == MAP_FAILED || getcontext(&context))
        err(2, "cannot create a fiber");
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    context.uc_link = NULL;
    makecontext(&context, start, 0);
    fiber->body = body;
    newborn = fiber;
    if (!sigsetjmp(creator.resume, 0))
        setcontext(&context);
    fiber_abandon(fiber);
}

void fiber_abandon(struct fiber *fiber)
{
    *fiber->resume = *fiber->beginning;
}

void fiber_switch(struct fiber *from, struct fiber *to)
{
    if (!sigsetjmp(from->resume, 0))
        siglongjmp(to->resume, 1);
}
