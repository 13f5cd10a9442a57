/* Promises about time, checked by counting inside the tiny library. */
#include "test.h"

#include <dice.h>
#include <handoff/hazard.h>
#include <store.h>

enum { READERS = 24 };

/* By the writer's own walk. */
static size_t hazards_in_the_way(void)
{
    size_t count = 0;
    FOR_EACH_READER(each, LINE_LANES >> LANE_SHIFT, store->kind)
        count++;
    return count;
}

static pthread_barrier_t barrier;

/* Thread 0 writes. The others read, sleep, read again and exit. */
static void read_and_sleep(size_t thread)
{
    for (int round = 0; round < 2; round++) {
        if (thread > 0)
            drop(assoc_get_retained(store, OBJECT, KEY));
        pthread_barrier_wait(&barrier);
        if (thread == 0)
            require(hazards_in_the_way() >= READERS);
        for (int i = 0; thread == 0 && round == 0 && i < 64 * ASSOC_PRUNE_PERIOD; i++)
            put(i % 2 ? A : B, ASSOC_RETAIN);
        if (thread == 0 && round == 0)
            require(hazards_in_the_way() == 0);
        pthread_barrier_wait(&barrier);
    }
}

TEST(C9_a_writer_passes_by_threads_that_sleep_or_have_exited)
{
    put(A, ASSOC_RETAIN);
    require(!pthread_barrier_init(&barrier, NULL, 1 + READERS));
    on_threads(1 + READERS, read_and_sleep);
    assert_int_equal(hazards_in_the_way(), 0);
    pthread_barrier_destroy(&barrier);
}

/* A sweep and a move go through a record in the order of its lines. Were a stretch of it to crowd
 * together in a table of another size, they would take quadratic time. */
TEST(G1_a_stretch_of_one_table_spreads_evenly_over_any_other)
{
    enum { NAMES = 4096, PARTS = 8 };
    struct heap *heap = &store->map.heap;
    dice_seed(1, 0);
    for (size_t groups = 64; groups < 5000; groups += groups / 7) {
        struct table *from = assoc_table_create(heap, KEY_LINE, groups);
        for (size_t percent = 20; percent < 100; percent += 20) {
            struct table *to = assoc_table_create(heap, KEY_LINE, groups * percent / 100);
            size_t parts[PARTS] = {0};
            for (size_t placed = 0; placed < NAMES;) {
                uintptr_t hash = (uintptr_t)roll(UINT32_MAX) << 32;
                if (table_preferred(from, KEY_LINE, hash) < from->capacity * 2 / 3) {
                    parts[table_preferred(to, KEY_LINE, hash) * PARTS / to->capacity]++;
                    placed++;
                }
            }
            for (size_t i = 0; i < PARTS; i++)
                assert_in_range(parts[i], 0, NAMES / PARTS * 5 / 4);
            assoc_table_free(heap, to);
        }
        assoc_table_free(heap, from);
    }
}
