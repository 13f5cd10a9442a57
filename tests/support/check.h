/* Checks that stay on in every build, for any thread and any process. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#ifdef __cplusplus
extern "C" {
#endif

#define FAIL(...) check_fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))
#define require(condition) CHECK(condition, "%s", #condition)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

__attribute__((noreturn, format(printf, 3, 4))) void check_fail(const char *file, int line,
                                                                const char *format, ...);

/* A program may set this to end itself in its own way. Otherwise a failure prints and aborts. */
extern void (*check_report)(const char *complaint, const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
