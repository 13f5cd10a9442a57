#include "value.h"

#include "check.h"
#include "tally.h"

#include <stdalign.h>

#define SEAL UINT64_C(0x5ea1ed5ea1ed5ea1)

struct value immortal = {.number = UINT64_MAX, .seal = SEAL, .references = 1};

struct value *value_create(const struct heap *heap, const void *object, const void *key,
                           uint64_t number)
{
    struct value *value = heap->allocate(sizeof *value, alignof(struct value));
    *value = (struct value){object, key, number, SEAL, 1};
    tally_add(TALLY_BIRTHS, 1);
    return value;
}

void value_retain(struct value *value)
{
    long before = atomic_fetch_add_explicit(&value->references, 1, memory_order_relaxed);
    CHECK(before > 0 && value->seal == SEAL, "R3: retain of the dead value %p", (void *)value);
    tally_add(TALLY_RETAINS, 1);
}

bool value_release(struct value *value)
{
    CHECK(value->seal == SEAL, "release of the freed value %p", (void *)value);
    long before = atomic_fetch_sub_explicit(&value->references, 1, memory_order_release);
    CHECK(before > (value == &immortal), "one release too many of %p", (void *)value);
    tally_add(TALLY_RELEASES, 1);
    /* A load and not a fence, which ThreadSanitizer would not see. */
    return before == 1 && atomic_load_explicit(&value->references, memory_order_acquire) == 0;
}

void value_free(const struct heap *heap, struct value *value)
{
    CHECK(atomic_load_explicit(&value->references, memory_order_relaxed) == 0,
          "R3: retain of the dying value %p", (void *)value);
    heap->deallocate(value, sizeof *value);
    tally_add(TALLY_DEATHS, 1);
}

uint64_t value_inspect(const struct value *value, const void *object, const void *key)
{
    if (!value)
        return 0;
    CHECK(value->seal == SEAL && atomic_load_explicit(&value->references, memory_order_relaxed) > 0,
          "object %p, key %p gave the dead value %p", object, key, (const void *)value);
    CHECK(value == &immortal || (value->object == object && value->key == key),
          "object %p, key %p gave the value of object %p, key %p", object, key, value->object,
          value->key);
    return value->number;
}

void value_audit(void)
{
    long made = tally_total(TALLY_BIRTHS) + tally_total(TALLY_RETAINS);
    long released = tally_total(TALLY_RELEASES);
    long leaked = tally_total(TALLY_BIRTHS) - tally_total(TALLY_DEATHS);
    CHECK(made == released && leaked == 0 && atomic_load(&immortal.references) == 1,
          "ledger: %ld references made, %ld released, %ld values leaked", made, released, leaked);
}
