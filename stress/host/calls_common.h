/* What calls.c and calls_extended.c share. */
#ifndef STRESS_HOST_CALLS_COMMON_H
#define STRESS_HOST_CALLS_COMMON_H

#include "check.h"
#include "host.h"

/* A retaining get that keeps its reference. */
struct value *hold(const void *object, const void *key);

static inline void require_ok(assoc_status status)
{
    CHECK(status == ASSOC_OK, "a call failed with status %d", status);
}

/* Inspects a value and drops the caller's reference to it. */
static inline uint64_t consume(struct value *value, const void *object, const void *key)
{
    uint64_t number = value_inspect(value, object, key);
    host_drop(value);
    return number;
}

static inline bool is_assign(assoc_policy policy)
{
    return (policy & ~(assoc_policy)ASSOC_SYSTEM) == ASSOC_ASSIGN;
}

#endif
