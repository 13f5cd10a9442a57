/* Every thread on the same few keys. */
#include "scenarios.h"

void jostle(void)
{
    unsigned object = roll(WIDTHS);
    call_any(object_at(object), key_at(roll(width_of(object))));
}

static void hot_key_step(unsigned worker)
{
    (void)worker;
    call_any(object_at(0), key_at(0));
}

void stress_hot_key(const struct options *options)
{
    run_steps(options, (struct host_setup){0}, hot_key_step);
}

/* The store holds each value's only reference, so every displacement frees what a reader is after.
 */
static void fill_and_displace(void *object, unsigned width)
{
    for (unsigned key = 0; key < width; key++)
        call_set(object, key_at(key), 1, one_in(4) ? ASSOC_WEAK : owning_policy());
    const void *key = key_at(roll(width));
    switch (roll(6)) {
    case 0:
        call_set(object, key, 1, owning_policy() | ASSOC_SYSTEM);
        break;
    case 1:
        call_clear(object, key);
        break;
    case 2:
        call_take(object, key);
        break;
    case 3:
        call_remove_all(object);
        break;
    case 4:
        call_remove_if(object, any_verdict);
        break;
    default:
        call_dispose(object);
    }
}

static void hand_off_step(unsigned worker)
{
    unsigned index = roll(WIDTHS), width = width_of(index);
    void *object = object_at(index);
    if (worker % 2 == 0)
        fill_and_displace(object, width);
    else if (one_in(16))
        call_visit(object, NULL, 0);
    else if (one_in(4))
        call_get(object, key_at(roll(width)));
    else
        call_get_retained(object, key_at(roll(width)));
}

void stress_hand_off(const struct options *options)
{
    run_steps(options, (struct host_setup){0}, hand_off_step);
}
