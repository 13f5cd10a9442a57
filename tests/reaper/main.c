/* Runs the tests whose names start with the argument, or all of them. */
#include "host.h"

#include <stdio.h>
#include <string.h>

static struct test {
    const char *name;
    void (*body)(void);
} tests[64];
static size_t test_count;

void add_test(const char *name, void (*body)(void))
{
    require(test_count < COUNT(tests));
    tests[test_count++] = (struct test){name, body};
}

int main(int argc, char **argv)
{
    const char *prefix = argc > 1 ? argv[1] : "";
    size_t run = 0;
    for (struct test *test = tests; argc <= 2 && test < tests + test_count; test++) {
        if (strncmp(test->name, prefix, strlen(prefix)) != 0)
            continue;
        fprintf(stderr, "%s\n", test->name);
        open_host(0);
        test->body();
        close_host();
        run++;
    }
    if (!run)
        fprintf(stderr, "usage: %s [the start of a test's name, such as P2]\n", argv[0]);
    return run ? 0 : 2;
}
