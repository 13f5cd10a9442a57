/* What the tests on bare libobjc2 share. */
#ifndef TESTS_OBJC_LIBOBJC2_TEST_H
#define TESTS_OBJC_LIBOBJC2_TEST_H

#include "root.h"

#include <assoc/objc.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

int test_arc(void);

/* Gives `owner` the only reference to a new Root. */
void attach(id owner, const void *key);

/* Gets a value, and leaves no reference to it in a pool. */
const void *peek(id owner, const void *key);

int check_for_leaks(void **state);

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define NO_LEAKS(name) cmocka_unit_test_teardown(name, check_for_leaks)

#endif
