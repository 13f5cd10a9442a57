/* What the Objective-C tests share. */
#ifndef TESTS_OBJC_SUPPORT_H
#define TESTS_OBJC_SUPPORT_H

#import <Foundation/Foundation.h>
#include <assoc/objc.h>
#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>

/* Each runs one file's tests and returns the number that failed. */
int test_policies(void);
int test_keys(void);
int test_deallocation(void);
int test_extensions(void);
int test_exceptions(void);
int test_threads(void);
int test_cxx(void);

/* The number of Tracked objects alive. */
long live(void);

/* Gives `owner` the only reference to a new Tracked. */
void attach(id owner, const void *key);

/* Asserts that `owner`, of which the caller gives up the last reference, takes a value with it. */
void assert_releases_at_dealloc(NS_CONSUMED id owner);

int open_pool(void **state);
int close_pool_and_check_for_leaks(void **state);
#ifdef __cplusplus
}
#endif

#ifdef __GNUSTEP_RUNTIME__
enum { ON_LIBOBJC2 = 1 };
#else
enum { ON_LIBOBJC2 = 0 };
#endif

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define IN_POOL(name)                                                                              \
    cmocka_unit_test_setup_teardown(name, open_pool, close_pool_and_check_for_leaks)

/* Counted by live(). Its copy is a new object. */
@interface Tracked : NSObject <NSCopying> {
@public
    BOOL intact; /* from -init to -dealloc */
}
@end

#endif
