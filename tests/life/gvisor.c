/* gVisor forgets a process's registration for membarrier at a fork. This does the same to the calls
 * that liburcu and the library make. */
#include "scenario.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/membarrier.h>
#include <stdarg.h>
#include <sys/syscall.h>

static _Atomic pid_t registered, served;

long syscall(long number, ...)
{
    long words[6];
    va_list rest;
    va_start(rest, number);
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = va_arg(rest, long);
    va_end(rest);
    if (number == SYS_membarrier && (int)words[0] == MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED)
        registered = getpid();
    if (number == SYS_membarrier && (int)words[0] == MEMBARRIER_CMD_PRIVATE_EXPEDITED) {
        if (registered != getpid()) {
            errno = EPERM;
            return -1;
        }
        served = getpid();
    }
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

static void collect_with_membarrier(void)
{
    create_collect_and_destroy();
    /* A kernel without the call leaves nothing to forget. */
    require(served == getpid() || syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0) < 0);
}

SCENARIO(C8_a_child_has_lost_the_registration_for_membarrier)
{
    collect_with_membarrier();
    in_child(collect_with_membarrier);
}
