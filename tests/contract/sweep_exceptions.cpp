// Exceptions through assoc_sweep. close_store() finds any reference or table that they leaked.
#include "test.h"

namespace
{

struct Interruption {
};

assoc_verdict count_down(void *remaining, void *, const void *, void *, assoc_policy)
{
    if ((*static_cast<size_t *>(remaining))-- == 0)
        throw Interruption{};
    return ASSOC_REMOVE;
}

void assert_sweep_throws(size_t verdicts)
{
    try {
        assoc_sweep(store, 0, 1, count_down, &verdicts);
    } catch (const Interruption &) {
        return;
    }
    fail_msg("nothing was thrown");
}

} // namespace

SIZED_TEST(G5_a_judge_that_throws_keeps_its_entry_and_the_rest)
{
    for (size_t position = 0; position < key_count; position += 1 + position / 4) {
        fill(ASSOC_RETAIN, 1);
        assert_sweep_throws(position);
        assert_int_equal(filled_alive(), key_count - position);
        assert_int_equal(stats_of(store).associations, filled_alive());
    }
}

// Each removal makes two releases: of the store's reference, and of the sweep's.
SIZED_TEST(G5_a_removal_stands_whichever_release_throws)
{
    for (size_t position = 0; position < 2 * key_count; position += 1 + position / 4) {
        fill(ASSOC_RETAIN, 1);
        during(RELEASE, position, [] { throw Interruption{}; });
        assert_sweep_throws(SIZE_MAX);
        assert_int_equal(filled_alive(), key_count - position / 2 - 1);
        assert_int_equal(stats_of(store).associations, filled_alive());
    }
}
