/* assoc.h as release 0.1.0 shipped it, less its comments. It never changes. */
#ifndef ASSOC_ASSOC_H
#define ASSOC_ASSOC_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define ASSOC_VERSION_MAJOR 0
#define ASSOC_VERSION_MINOR 1
#define ASSOC_VERSION_PATCH 0
#define ASSOC_VERSION                                                                              \
    (ASSOC_VERSION_MAJOR * 10000 + ASSOC_VERSION_MINOR * 100 + ASSOC_VERSION_PATCH)
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
typedef struct assoc_store assoc_store;
typedef uintptr_t assoc_policy;
enum {
    ASSOC_ASSIGN = 0,
    ASSOC_RETAIN_NONATOMIC = 1,
    ASSOC_COPY_NONATOMIC = 3,
    ASSOC_RETAIN = 01401,
    ASSOC_COPY = 01403,
    ASSOC_SYSTEM = 1 << 16,
};
typedef enum {
    ASSOC_OK = 0,
    ASSOC_CONFLICT,
    ASSOC_INVALID,
    ASSOC_FORBIDDEN,
    ASSOC_NO_MEMORY,
    ASSOC_COPY_FAILED,
} assoc_status;
enum {
    ASSOC_MANUAL_COLLECT = 1,
};
typedef struct assoc_config {
    size_t size;
    void *context;
    void *(*retain)(void *context, void *value);
    void (*release)(void *context, void *value);
    void *(*copy)(void *context, void *value);
    void (*autorelease)(void *context, void *value);
    void (*first_association)(void *context, void *object);
    bool (*forbids)(void *context, void *object);
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*deallocate)(void *context, void *block, size_t size, size_t alignment);
    uint64_t flags;
} assoc_config;
assoc_status assoc_store_create(const assoc_config *config, assoc_store **store);
void assoc_store_destroy(assoc_store *store);
assoc_status assoc_set(assoc_store *store, void *object, const void *key, void *value,
                       assoc_policy policy);
void *assoc_get(assoc_store *store, const void *object, const void *key);
void *assoc_get_retained(assoc_store *store, const void *object, const void *key);
assoc_status assoc_remove_all(assoc_store *store, const void *object);
void assoc_dispose(assoc_store *store, const void *object);
assoc_status assoc_get_or_set(assoc_store *store, void *object, const void *key, void *value,
                              assoc_policy policy, void **winner);
assoc_status assoc_compare_and_set(assoc_store *store, void *object, const void *key,
                                   const void *expected, void *value, assoc_policy policy);
void *assoc_take(assoc_store *store, const void *object, const void *key, assoc_policy *policy);
typedef bool (*assoc_visitor)(void *argument, void *object, const void *key, void *value,
                              assoc_policy policy);
assoc_status assoc_visit(assoc_store *store, const void *object, assoc_visitor visitor,
                         void *argument);
void assoc_visit_stopped(assoc_store *store, const void *object, assoc_visitor visitor,
                         void *argument);
void assoc_collect(assoc_store *store);
enum {
    ASSOC_BYTES_FIXED = 8192,
    ASSOC_BYTES_PER_ASSOCIATION = 1024,
};
typedef struct assoc_stats {
    size_t size;
    size_t objects;
    size_t associations;
    size_t bytes;
    size_t retired_bytes;
} assoc_stats;
assoc_status assoc_get_stats(assoc_store *store, assoc_stats *stats);
assoc_status assoc_host_runs_urcu_fork_hooks(void);
const char *assoc_status_message(assoc_status status);
int assoc_version(void);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
