/* Names come and go. Each has one writer, which therefore knows exactly what it must read back,
 * while the lines and tables that hold them are shared, and others read them at any time. */
#include "scenarios.h"

static unsigned workers;
static struct owner {
    _Alignas(64) uint64_t serial;
    uint64_t numbers[WIDTHS][MANY_KEYS]; /* key churn: what each of its keys holds */
    size_t keys[WIDTHS][MANY_KEYS];
} owners[MAX_THREADS];

/* Each worker reuses two addresses at once, and now and then moves on to a new one. */
static void *address_of(unsigned worker, uint64_t which)
{
    return object_at(which * MAX_THREADS + worker);
}

static void object_churn_step(unsigned worker)
{
    uint64_t serial = ++owners[worker].serial;
    bool unknown = one_in(2); /* to the other workers */
    void *object = address_of(worker, unknown ? serial + 2 : roll(2));
    unsigned width = width_of(one_in(4) ? roll(WIDTHS) : roll(3));
    CHECK(call_visit(object, NULL, 0) == 0, "D2: a new object inherited an association");
    for (unsigned key = 0; key < width; key++) {
        assoc_policy policy = owning_policy() | (one_in(8) ? ASSOC_SYSTEM : 0);
        CHECK(call_set(object, key_at(key), serial, policy) == (key == 0),
              "W4: first_association must run for an object's first key alone");
        call_get_retained(address_of(roll(workers), roll(2)), key_at(roll(3)));
    }
    if (unknown && one_in(2)) {
        /* Here the next life may begin. */
        void *from = object;
        object = address_of(worker, serial + 3);
        call_move(from, object);
        CHECK(call_visit(from, NULL, 0) == 0, "G3: a move left an association behind");
    }
    for (unsigned key = 0; key <= width; key++)
        CHECK(call_get_retained(object, key_at(key)) == (key < width ? serial : 0),
              "key %u of an object with %u is not as its only writer left it", key, width);
    call_dispose(object);
}

void stress_object_churn(const struct options *options)
{
    workers = options->threads;
    run_steps(options, (struct host_setup){0}, object_churn_step);
}

static void key_churn_step(unsigned worker)
{
    struct owner *owner = &owners[worker];
    unsigned index = roll(WIDTHS), slot = roll(width_of(index));
    /* Pairs of workers share the narrow objects, so that those stay narrow. All share the last. */
    void *object = object_at(index == WIDTHS - 1 ? 0 : 1 + worker / 2 * WIDTHS + index);
    uint64_t *number = &owner->numbers[index][slot];
    size_t *key = &owner->keys[index][slot];
    uint64_t serial = ++owner->serial;

    if (*number == 0)
        *key = ((one_in(2) ? serial : 0) * MANY_KEYS + slot) * MAX_THREADS + worker;
    CHECK(call_get_retained(object, key_at(*key)) == *number,
          "a key is not as its only writer left it");
    call_get_retained(object, key_at(slot * MAX_THREADS + (worker ^ 1)));
    if (*number == 0 || one_in(4)) {
        *number = serial;
        call_set(object, key_at(*key), serial, owning_policy());
        return;
    }
    if (one_in(2))
        call_clear(object, key_at(*key));
    else
        CHECK(call_take(object, key_at(*key)) == *number, "X4: take missed the value");
    CHECK(!call_get(object, key_at(*key)), "a cleared key came back");
    *number = 0;
}

void stress_key_churn(const struct options *options)
{
    run_steps(options, (struct host_setup){0}, key_churn_step);
}
