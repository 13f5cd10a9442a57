#include "values.h"

#include "machine.h"

enum { MAX_VALUES = 48, MAX_RETAINS = 64 };

/* Relacy applies the changes to a count in the order in which it runs them. Hardware may put off a
 * retain until something happens after it, so each retain also keeps the count without itself and
 * what happens after it. Should that reach 0, the retain could have found the value freed (R3). */
static struct shadow {
    unsigned count;
    struct retain {
        struct moment moment;
        int count_without;
    } retains[MAX_RETAINS];
} shadows[1 + MAX_VALUES];

static void count(struct shadow *shadow, int change)
{
    for (struct retain *each = shadow->retains; each < shadow->retains + shadow->count; each++)
        if (!machine_happened_before_now(each->moment)) {
            each->count_without += change;
            CHECK(each->count_without > 0, "R3: a value's last release may overtake a retain");
        }
}

void values_observe(enum event event, void *word)
{
    unsigned address = pool_address((uintptr_t)word);
    CHECK(address <= MAX_VALUES, "the scenario has too many values");
    struct shadow *shadow = &shadows[address];
    if (event == ON_BIRTH) {
        shadow->count = 0;
        machine_write(shadow, HERE);
        return;
    }
    machine_read(shadow, HERE);
    if (event != ON_READ)
        count(shadow, event == ON_COUNT_UP ? +1 : -1);
    if (event == ON_COUNT_UP) {
        CHECK(shadow->count < MAX_RETAINS, "a value is retained without end");
        shadow->retains[shadow->count++] =
            (struct retain){machine_now(), value_references(word) - 1};
    }
}
