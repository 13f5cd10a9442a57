#include "memory/membarrier.h"

#include "memory/grace.h"
#include "memory/os.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PRIVATE_EXPEDITED = 1 << 3, REGISTER_PRIVATE_EXPEDITED = 1 << 4 };

bool assoc_membarrier_works(void)
{
    return !__atomic_load_n(&assoc_grace_needs_fences, __ATOMIC_RELAXED);
}

static bool membarrier(int command)
{
    return syscall(SYS_membarrier, command, 0, 0) == 0;
}

bool assoc_membarrier_register(void)
{
    return membarrier(REGISTER_PRIVATE_EXPEDITED);
}

/* A millisecond is far longer than any processor keeps a store from the others. nanosleep() would
 * be a cancellation point. */
void assoc_await_stores(void)
{
    for (struct timespec left = {.tv_nsec = 1000000};
         syscall(SYS_clock_nanosleep, CLOCK_REALTIME, 0, &left, &left) != 0 && errno == EINTR;)
        continue;
}

bool assoc_membarrier(void)
{
    KEEP_ERRNO;
    /* liburcu has registered the process, but a child under gVisor loses that. */
    if (membarrier(PRIVATE_EXPEDITED) ||
        (assoc_membarrier_register() && membarrier(PRIVATE_EXPEDITED)))
        return true;
    assoc_await_stores();
    return false;
}
