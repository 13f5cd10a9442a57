/* System calls are made by number where the C library's wrapper is a cancellation point, or missing
 * from musl or glibc 2.28. */
#include "memory/os.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* From the kernel's headers, which musl does not come with. */
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

enum {
    STACK_BYTES = 256 << 10,
    /* After this long a farewell is void, as its thread id may be another's. */
    FAREWELL_SECONDS = 2,
    EXIT_POLL_MICROSECONDS = 20,
};

/* glibc takes static TLS out of each thread's stack, with a reserve that the user may raise, and no
 * public call gives its size. But pthread_create refuses a stack that cannot hold it before trying
 * to map one, which would set errno. A guard too large to map keeps any thread from starting. */
static size_t room_for_tls(void *(*body)(void *))
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setguardsize(&attributes, SIZE_MAX / 16);
    size_t size = (size_t)PTHREAD_STACK_MIN;
    for (pthread_t never;; size *= 2) {
        pthread_attr_setstacksize(&attributes, size);
        errno = 0;
        if (pthread_create(&never, &attributes, body, NULL) != EINVAL || errno)
            break;
    }
    pthread_attr_destroy(&attributes);
    return size;
}

/* Our caller cannot block its signals for the thread to inherit: pthread_create may wait for
 * malloc's lock. So without the attribute, the thread has its starter's mask for an instant. */
bool assoc_os_spawn(void *(*body)(void *))
{
    KEEP_ERRNO;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES + room_for_tls(body));
#ifdef PTHREAD_ATTR_NO_SIGMASK_NP
    sigset_t all;
    sigfillset(&all);
    pthread_attr_setsigmask_np(&attributes, &all);
#endif
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, body, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* As attributes, these would cost us the thread wherever the system refuses one of them. The main
 * thread stands for the process, so that `taskset` and `nice` are obeyed. */
void assoc_os_disinherit(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){0});
    cpu_set_t cpus;
    if (sched_getaffinity(getpid(), sizeof cpus, &cpus) == 0)
        sched_setaffinity(0, sizeof cpus, &cpus);
    errno = 0;
    int nice = getpriority(PRIO_PROCESS, (id_t)getpid());
    if (errno == 0)
        setpriority(PRIO_PROCESS, 0, nice);
    pthread_setname_np(pthread_self(), "assoc-reclaimer");
}

static uintptr_t seconds_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uintptr_t)now.tv_sec;
}

uintptr_t assoc_os_farewell(void)
{
    return (seconds_now() + FAREWELL_SECONDS) << 32 | (uint32_t)syscall(SYS_gettid);
}

void assoc_os_await_exit(uintptr_t farewell)
{
    KEEP_ERRNO;
    while (seconds_now() < farewell >> 32 &&
           syscall(SYS_tgkill, getpid(), (pid_t)(uint32_t)farewell, 0) == 0)
        assoc_os_wait(&(atomic_word){0}, 0, EXIT_POLL_MICROSECONDS);
}

static void *low_half(atomic_word *word)
{
    return (char *)word + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(uint32_t) : 0);
}

void assoc_os_wait(atomic_word *word, uintptr_t seen, long microseconds)
{
    KEEP_ERRNO;
    struct timespec limit = {microseconds / 1000000, microseconds % 1000000 * 1000};
    syscall(SYS_futex, low_half(word), FUTEX_WAIT_PRIVATE, (uint32_t)seen,
            microseconds == FOREVER ? NULL : &limit);
}

void assoc_os_wake(atomic_word *word)
{
    KEEP_ERRNO;
    syscall(SYS_futex, low_half(word), FUTEX_WAKE_PRIVATE, INT_MAX);
}

size_t assoc_os_thread_number(void)
{
    static atomic_word last;
    static _Thread_local size_t own;
    return LIKELY(own) ? own : (own = fetch_add(&last, 1) + 1);
}

uintptr_t assoc_os_random(uintptr_t fallback)
{
    KEEP_ERRNO;
    uintptr_t bits = fallback;
    syscall(SYS_getrandom, &bits, sizeof bits, GRND_NONBLOCK);
    return bits;
}
