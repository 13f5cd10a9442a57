/* The runtime as a scripted host: callbacks that keep a log and can be interrupted, and an
 * allocator that counts and can fail. Any thread may use it. It aborts when the store breaks a
 * rule, such as retaining a dead value. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include "runtime/names.h"
#include "threading.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OBJECT object_at(0)
#define KEY key_at(0)

/* Every callback but the weak ones, and the counting allocator. */
assoc_config host_config(void);
/* The same, with the weak ones. */
assoc_config weak_config(void);
/* No callbacks, and the system's allocator. */
#define plain_config() ((assoc_config){.size = sizeof(assoc_config)})
assoc_config with_flags(assoc_config config, uint64_t flags);
assoc_config without_allocator(assoc_config config);
assoc_store *new_store(assoc_config config);
/* Forgets all values, logs and hooks, and creates `store`. */
void open_store(assoc_config config);
/* Destroys `store`, and requires that every reference and every byte came back. */
void close_store(void);

/* A value starts with one reference, the test's own, which disown() gives up. */
extern void *const A, *const B, *const C;
void *new_value(void);
void disown(void *value);
int references(const void *value);
/* Drops a reference that the store handed over, unseen by the log and the hooks. */
void drop(void *value);
/* The latest result of `copy` for this value. The log writes a copy of A as A'. */
void *copy_of(const void *value);
/* Makes `retain` answer with `moved`, as it does when a block moves to the heap. */
void move_on_retain(void *value, void *moved);

/* The rest is kept for each thread. */
enum callback {
    RETAIN,
    RELEASE,
    COPY,
    AUTORELEASE,
    WEAK_INIT,
    WEAK_LOAD,
    WEAK_DESTROY,
    FIRST,
    FORBIDS,
    ALLOCATE,
    DEALLOCATE
};
enum { CALLBACKS = DEALLOCATE + 1 };

/* Drops what `autorelease` was given. */
void drain_pool(void);
size_t calls_of(enum callback callback);
/* Returns the calls since the last look, such as "retain(B) release(A)", and forgets them. It
 * lists those that take a value or a slot, under typed keys as "retain(B)@1" for key_at(1); and
 * after log_object_callbacks() the two that take an object. */
const char *take_log(void);
void log_object_callbacks(void);
/* Runs `hook` inside one later call, after `skipped` others: before `retain` or `copy` has taken
 * its reference, and after `release` or `autorelease` has consumed one. NULL cancels it. */
void during(enum callback callback, size_t skipped, action *hook);
/* The same, but the callback blocks while another thread runs `hook`. */
void during_elsewhere(enum callback callback, size_t skipped, action *hook);
bool hook_is_pending(enum callback callback);
void forbid(const void *object);
void fail_copies(bool fail);
/* Lets `allowed` allocations through, then refuses the next `refused`. */
void fail_allocations(size_t allowed, size_t refused);
/* Refuses whatever would take allocated_bytes() past the quota. */
void limit_bytes(size_t quota);
size_t refused_allocations(void);
size_t largest_allocation(void);

/* Over all threads. */
size_t allocated_bytes(void);
/* Runs `hook` in each `deallocate` on a thread that never allocated. */
void on_background_deallocate(action *hook);

bool nothing_is_retired(void);

#ifdef __cplusplus
}
#endif

#endif
