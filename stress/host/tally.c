#include "host.h"

#include <stdalign.h>
#include <stdatomic.h>

/* One shared line would set the pace of every thread. */
enum { STRIPES = 64 };
static struct stripe {
    alignas(64) atomic_long counts[TALLY_KINDS];
} stripes[STRIPES];

static _Thread_local struct stripe *my_stripe;
static _Thread_local long my_counts[TALLY_KINDS];

void tally_add(unsigned kind, long amount)
{
    static atomic_uint threads;
    if (!my_stripe)
        my_stripe =
            &stripes[atomic_fetch_add_explicit(&threads, 1, memory_order_relaxed) % STRIPES];
    atomic_fetch_add_explicit(&my_stripe->counts[kind], amount, memory_order_relaxed);
    my_counts[kind] += amount;
}

long tally_total(unsigned kind)
{
    long total = 0;
    for (int i = 0; i < STRIPES; i++)
        total += atomic_load_explicit(&stripes[i].counts[kind], memory_order_relaxed);
    return total;
}

long tally_mine(unsigned kind)
{
    return my_counts[kind];
}

void tally_reset(void)
{
    for (int i = 0; i < STRIPES; i++)
        for (int kind = 0; kind < TALLY_KINDS; kind++)
            atomic_store_explicit(&stripes[i].counts[kind], 0, memory_order_relaxed);
}
