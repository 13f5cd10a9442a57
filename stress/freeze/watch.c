#include "watch.h"

#include "check.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A step takes microseconds, and never sleeps. */
enum { SPIN_LIMIT_NANOSECONDS = 500000000, SLEEP_LIMIT_SAMPLES = 400 };

void watch_me(struct watch *watch)
{
    *watch = (struct watch){.thread = gettid()};
    CHECK(pthread_getcpuclockid(pthread_self(), &watch->clock) == 0, "no processor clock");
}

static long long processor_time(clockid_t clock)
{
    struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0, "cannot read a processor clock: %m");
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* Without stdio's streams, since a frozen thread may hold malloc's lock. */
static int scheduler_state(pid_t thread)
{
    char text[128];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread);
    int file = open(text, O_RDONLY);
    ssize_t length = read(file, text, sizeof text - 1);
    CHECK(length > 0, "cannot read a thread's state from /proc: %m");
    close(file);
    text[length] = '\0';
    return strrchr(text, ')')[2];
}

void watch_sample(struct watch *watch)
{
    long long time = processor_time(watch->clock), used = time - watch->processor_time_seen;
    watch->processor_time_seen = time;
    unsigned long steps = atomic_load_explicit(&watch->steps, memory_order_relaxed);
    if (steps != watch->steps_seen) {
        watch->steps_seen = steps;
        watch->spun = watch->found_asleep = 0;
        return;
    }
    /* Capped, since a pause of a virtual machine can be charged to the thread that was running. */
    watch->spun += used < WATCH_PERIOD_NANOSECONDS ? used : WATCH_PERIOD_NANOSECONDS;
    watch->found_asleep += scheduler_state(watch->thread) == 'S';
    CHECK(watch->spun < SPIN_LIMIT_NANOSECONDS, "C2: a thread spins while another is frozen");
    CHECK(watch->found_asleep < SLEEP_LIMIT_SAMPLES, "C2: a thread sleeps while another is frozen");
}
