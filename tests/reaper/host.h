/* A host like make_shared: an object has a strong and a weak count, and nobody is told when it
 * dies. Its address is the very next to be given out, under the sanitizers too. Values are objects
 * as well. The host aborts if an address comes free while the store has something for it. */
#ifndef REAPER_HOST_H
#define REAPER_HOST_H

#include "check.h"

#include <assoc/assoc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A test's name starts with the clause that it checks. It runs between open_host() and
 * close_host(), so a leak fails every test. */
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_test(#name, name);                                                                     \
    }                                                                                              \
    static void name(void)
void add_test(const char *name, void (*body)(void));

extern assoc_store *store;
extern assoc_reaper *reaper;
extern const assoc_reaper_config reaper_config;

void open_host(uint64_t flags);
void close_host(void);

void *object_new(void);
void *object_retain(void *object);
void object_release(void *object);
/* Differs between two objects that had the same address. */
size_t object_id(const void *object);

/* Adds the owner, and gives it the caller's reference to `value`. */
void attach(void *owner, void *value);
/* An object with a value of its own, or one that has then died. */
void *owner_new(void);
void make_dead_owners(size_t count);

size_t live_objects(void);
/* The references from `weak_ref` that have not come back. */
size_t weak_refs(void);

/* The rest is kept for each thread. */
enum callback { WEAK_REF, EXPIRED, WEAK_UNREF, RELEASE, CALLBACKS };
size_t calls_of(enum callback callback);
/* Runs `hook` in each such callback until it is replaced by NULL: in `weak_ref` and `expired` first
 * of all, and in the others last. */
void during(enum callback callback, void (*hook)(void));
void refuse_weak_refs(bool refuse);

#ifdef __cplusplus
}
#endif

#endif
