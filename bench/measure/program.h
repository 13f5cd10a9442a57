/* What each measuring program needs: its arguments, a clock, and a way to fail. */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CACHE_LINE = 64, MOST_THREADS = 1024, MOST_MILLISECONDS = 600000 };
enum { EXIT_USAGE = 2 };

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : errx(EXIT_FAILURE, "%s:%d: not so: %s", __FILE__, __LINE__, #condition))

static inline uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t now_ns(void)
{
    return clock_ns(CLOCK_MONOTONIC);
}

static inline unsigned parse_number(const char *name, const char *text, unsigned most)
{
    char *end;
    long long number = strtoll(text, &end, 10);
    if (*end || number < 1 || number > most)
        errx(EXIT_USAGE, "%s must be from 1 to %u, not '%s'", name, most, text);
    return (unsigned)number;
}

static inline uint64_t parse_duration_ns(const char *milliseconds)
{
    return parse_number("MILLISECONDS", milliseconds, MOST_MILLISECONDS) * 1000000ULL;
}

/* Drawn afresh each time: a branch predictor would learn a script. */
static inline uint64_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (*state >> 32) * bound >> 32;
}

/* Zeroed, and starting on a cache line. */
static inline void *allocate_lines(size_t count, size_t size)
{
    size_t bytes = (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    void *block = aligned_alloc(CACHE_LINE, bytes);
    REQUIRE(block);
    return memset(block, 0, bytes);
}

#endif
