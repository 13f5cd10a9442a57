/* Conservation: every unit that goes in, by compare-and-set or get-or-set, comes out once by take.
 */
#include "scenarios.h"

static struct account {
    _Alignas(64) uint64_t paid_in;
    uint64_t taken_out, offers;
} accounts[MAX_THREADS];

static void counters_step(unsigned worker)
{
    struct account *account = &accounts[worker];
    unsigned index = roll(WIDTHS);
    void *object = object_at(index);
    const void *key = key_at(roll(width_of(index)));
    switch (roll(4)) {
    case 0:
        account->taken_out += call_take(object, key);
        break;
    case 1: {
        /* An amount that no other offer, nor increments of one, can equal. */
        uint64_t amount = (++account->offers * MAX_THREADS + worker) << 20;
        if (call_get_or_set(object, key, amount, owning_policy()) == amount)
            account->paid_in += amount;
        break;
    }
    default:
        account->paid_in += call_increment(object, key, owning_policy());
    }
}

void stress_counters(const struct options *options)
{
    host_open((struct host_setup){0});
    crew_repeat(options, counters_step);
    uint64_t balance = 0;
    for (unsigned i = 0; i < options->threads; i++)
        balance += accounts[i].paid_in - accounts[i].taken_out;
    for (unsigned object = 0; object < WIDTHS; object++)
        for (unsigned key = 0; key < width_of(object); key++)
            balance -= call_get_retained(object_at(object), key_at(key));
    CHECK(balance == 0, "X1: an update was lost or repeated");
    host_close();
    host_report();
}
