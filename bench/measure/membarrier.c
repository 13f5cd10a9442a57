/* Counts the membarrier system calls that four busy threads cause. They make retaining gets and
 * sets on the same few objects, so writers keep meeting other threads' hazard pointers. */
#include "experiment.h"

#include <dlfcn.h>
#include <linux/membarrier.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { THREADS = 4, OBJECTS = 16, RUN_US = 2000000, SYSCALL_ARGUMENTS = 6 };

static long (*real_syscall)(long number, ...);
static atomic_ulong barriers, sets;
static _Thread_local bool is_busy_thread;

/* Stands in for the C library's. The barriers of liburcu's grace periods run on the library's own
 * thread, and hold up no call. */
long syscall(long sysno, ...)
{
    long with[SYSCALL_ARGUMENTS];
    va_list arguments;
    va_start(arguments, sysno);
    for (unsigned i = 0; i < SYSCALL_ARGUMENTS; i++)
        with[i] = va_arg(arguments, long);
    va_end(arguments);
    if (is_busy_thread && sysno == SYS_membarrier &&
        (int)with[0] == MEMBARRIER_CMD_PRIVATE_EXPEDITED)
        barriers++;
    return real_syscall(sysno, with[0], with[1], with[2], with[3], with[4], with[5]);
}

__attribute__((constructor)) static void find_real_syscall(void)
{
    real_syscall = dlsym(RTLD_NEXT, "syscall");
    REQUIRE(real_syscall && dlsym(RTLD_DEFAULT, "syscall") == syscall);
}

static unsigned calls_per_set;
static atomic_bool stop;

static void get_and_set(unsigned thread)
{
    is_busy_thread = true;
    unsigned long own_sets = 0;
    for (uint64_t random = thread + 1; !stop;) {
        uint64_t object = random_below(&random, OBJECTS);
        if (random_below(&random, calls_per_set) == 0) {
            set(object, 0, &values[random_below(&random, MOST_THREADS)]);
            own_sets++;
        } else {
            void *value = contender.get_retained(store, object_at(FIRST_OBJECT, object), key_at(0));
            REQUIRE(value);
            value_release(NULL, value);
        }
    }
    sets += own_sets;
}

static void one_set_in(unsigned calls)
{
    calls_per_set = calls;
    open_store((assoc_config){0});
    fill(OBJECTS, 1);
    struct crowd *crowd = crowd_start(THREADS, get_and_set);
    usleep(RUN_US);
    stop = true;
    crowd_join(crowd);
    report("barriers", (double)barriers);
    report("sets", (double)sets);
    for (unsigned object = 0; object < OBJECTS; object++)
        dispose(object);
    values_destroy(values, MOST_THREADS);
}

const struct experiment experiments[] = {{"one_set_in", one_set_in}, {0}};
