/* A test's name starts with the clause that it checks. It runs with `store` open, and ends with
 * close_store(), so a leaked reference or byte fails every test. */
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include "workload.h"

#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

#define DEFINE_TEST(name, sized)                                                                   \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_test(#name, name, sized);                                                              \
    }                                                                                              \
    static void name(void)
void add_test(const char *name, action *body, bool sized);

#define TEST(name) DEFINE_TEST(name, false)
/* Runs once for each `key_count` at which an object is stored differently. */
#define SIZED_TEST(name) DEFINE_TEST(name, true)

#define OTHER object_at(1)

enum { MAX_KEYS = 40 };
extern size_t key_count;

/* The five policies, the four that own their value first. */
enum { OWNING_POLICIES = 4, POLICIES = 5 };
extern const assoc_policy policies[POLICIES];
bool copies(assoc_policy policy);
bool is_atomic(assoc_policy policy);

/* Closes the store and opens another. */
void reopen(assoc_config config);
#define flagged(flags) with_flags(weak_config(), flags)
#define manual_config() flagged(ASSOC_MANUAL_COLLECT)

size_t unretired_bytes(void);

/* Sets KEY on OBJECT, forgets the log, and returns the word that is stored. */
void *put(void *value, assoc_policy policy);
/* Reads a key of OBJECT, keeps no reference, and forgets the log. */
void *peek(const void *key);
/* Leaves a large record that has been refused a shrink, and has no key but perhaps KEY. */
void strand_in_a_record(void *object);
/* Checks that the object's next set gets first_association, and disposes of it. */
void assert_as_new(void *object);
/* Gives OBJECT all its keys but KEY. They are assigned, so they cause no callbacks. */
void add_neighbours(void);
void assert_neighbours_intact(void);
/* Gives OBJECT all its keys, each with a value that only the store holds. Bit i of `system` marks
 * key i as ASSOC_SYSTEM. */
void fill(assoc_policy policy, uint64_t system);
extern void *filled[MAX_KEYS];
size_t filled_alive(void);

#define assert_ok(call) assert_int_equal(call, ASSOC_OK)
#define assert_log(expected) assert_string_equal(take_log(), expected)

#ifdef __cplusplus
}
#endif

#endif
