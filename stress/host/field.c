#include "calls.h"

unsigned field_claim(void)
{
    static atomic_uint steps;
    return atomic_fetch_add_explicit(&steps, 1, memory_order_relaxed) % FIELD_CYCLE;
}

void *field_object(unsigned step)
{
    return object_at(FIELD_START + step % FIELD_OBJECTS);
}

void field_work(unsigned step)
{
    if (step >= FIELD_OBJECTS) {
        call_dispose(field_object(step));
        return;
    }
    for (unsigned keys = 1 + roll(FIELD_KEYS), key = 0; key < keys; key++)
        call_set(field_object(step), key_at(key), 1, owning_policy());
}
