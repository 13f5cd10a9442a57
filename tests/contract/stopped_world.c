/* A collector that stops a writer by signal, at whatever instruction it has reached. */
#include "test.h"

enum { STOPS = 100, RESIDENTS = 40 };

/* Replaces the residents, and comes and goes around them so that their tables are rebuilt. */
static void mutate(void)
{
    static size_t i;
    void *guest = i / 256 % 2 ? NULL : A;
    require(!assoc_set(store, OBJECT, key_at(i % RESIDENTS), i % 3 ? B : C, ASSOC_RETAIN));
    require(!assoc_set(store, OBJECT, key_at(RESIDENTS + i % 256), guest, 0));
    require(!assoc_set(store, object_at(1 + i % RESIDENTS), KEY, i % 3 ? B : C, ASSOC_RETAIN));
    require(!assoc_set(store, object_at(1 + i % RESIDENTS), key_at(1 + i % 3), guest, 0));
    i++;
}

static bool count_resident(void *count, void *object, const void *key, void *value,
                           assoc_policy policy)
{
    (void)object, (void)key;
    require(policy == ASSOC_RETAIN ? value == B || value == C : value == A);
    *(size_t *)count += policy == ASSOC_RETAIN;
    return true;
}

TEST(X6_visit_stopped_is_exact_with_a_writer_stopped_at_any_instruction)
{
    for (size_t i = 0; i < RESIDENTS; i++) {
        assert_ok(assoc_set(store, OBJECT, key_at(i), B, ASSOC_RETAIN));
        assert_ok(assoc_set(store, object_at(1 + i), KEY, B, ASSOC_RETAIN));
    }
    pthread_t writer = start_repeating(mutate);
    for (size_t stop = 0; stop < STOPS; stop++) {
        usleep(100);
        stop_by_signal(writer);
        size_t residents = 0;
        assoc_visit_stopped(store, NULL, count_resident, &residents);
        require(residents == 2 * (size_t)RESIDENTS);
        restart_the_stopped();
    }
    stop_repeating();
}
