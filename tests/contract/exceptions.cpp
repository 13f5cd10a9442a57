// Exceptions through callbacks. close_store() finds any reference that the unwinding leaked.
#include "test.h"

#include <initializer_list>

namespace
{

struct Interruption {
};

void interrupt()
{
    throw Interruption{};
}

template <typename Call> void assert_throws(Call call)
{
    try {
        call();
    } catch (const Interruption &) {
        return;
    }
    fail_msg("nothing was thrown");
}

// Throws from a call of `source`, then checks that no hazard pointer or read-side section was left
// open: the first would add a callback, and the second would hang the collection.
template <typename Call> void throw_from(callback source, size_t position, Call call)
{
    during(source, position, interrupt);
    assert_throws(call);
    take_log();
    assert_ok(assoc_set(store, object_at(1), KEY, C, ASSOC_RETAIN));
    drop(assoc_get_retained(store, object_at(1), KEY));
    assoc_dispose(store, object_at(1));
    assert_log("retain(C) retain(C) release(C)");
    assoc_collect(store);
}

// The ways to put a copy of B into an empty key.
action *const setters[] = {
    [] { assoc_set(store, OBJECT, KEY, B, ASSOC_COPY); },
    [] { assoc_compare_and_set(store, OBJECT, KEY, nullptr, B, ASSOC_COPY); },
    [] { assoc_get_or_set(store, OBJECT, KEY, B, ASSOC_COPY, nullptr); },
    [] {
        void *winner;
        assoc_get_or_set(store, OBJECT, KEY, B, ASSOC_COPY, &winner);
    },
};

bool count_down(void *remaining, void *, const void *, void *, assoc_policy)
{
    if ((*static_cast<size_t *>(remaining))-- == 0)
        interrupt();
    return true;
}

void visit(size_t throw_at)
{
    assoc_visit(store, OBJECT, count_down, &throw_at);
}

void sweep(size_t throw_at)
{
    assoc_remove_if(store, nullptr, count_down, &throw_at);
}

void assert_only_the_store_holds_what_was_filled()
{
    for (size_t i = 0; i < key_count; i++)
        assert_int_equal(references(filled[i]), 1);
}

} // namespace

SIZED_TEST(X8_forbids_or_copy_throws_and_nothing_changes)
{
    add_neighbours();
    for (action *setter : setters) {
        throw_from(FORBIDS, 0, setter);
        throw_from(COPY, 0, setter);
        assert_null(peek(KEY));
    }
    put(A, ASSOC_RETAIN);
    throw_from(FORBIDS, 0, [] { put(nullptr, ASSOC_ASSIGN); });
    throw_from(COPY, 0, setters[0]);
    assert_ptr_equal(peek(KEY), A);
}

TEST(X8_first_association_throws_and_the_swap_stands)
{
    for (action *setter : setters) {
        throw_from(FIRST, 0, setter);
        assert_ptr_equal(peek(KEY), copy_of(B));
        assert_int_equal(references(copy_of(B)), 1);
        assoc_dispose(store, OBJECT);
    }
}

SIZED_TEST(X8_release_of_the_old_value_throws_and_the_swap_stands)
{
    add_neighbours();
    for (void *value : {B, static_cast<void *>(nullptr)}) {
        put(A, ASSOC_RETAIN);
        throw_from(RELEASE, 0, [&] { put(value, ASSOC_RETAIN); });
        assert_ptr_equal(peek(KEY), value);
        put(A, ASSOC_RETAIN);
        throw_from(RELEASE, 0,
                   [&] { assoc_compare_and_set(store, OBJECT, KEY, A, value, ASSOC_RETAIN); });
        assert_ptr_equal(peek(KEY), value);
        assert_int_equal(references(A), 1);
    }
}

SIZED_TEST(X8_release_of_a_losing_value_throws)
{
    add_neighbours();
    for (size_t i = 1; i < COUNT(setters); i++) {
        put(nullptr, ASSOC_ASSIGN);
        during(COPY, 0, [] { put(A, ASSOC_RETAIN); });
        throw_from(RELEASE, 0, setters[i]);
        assert_ptr_equal(peek(KEY), A);
        assert_int_equal(references(A), 2);
    }
}

TEST(X8_release_throws_after_a_failed_allocation)
{
    for (action *setter : setters) {
        fail_allocations(0, SIZE_MAX);
        during(RELEASE, 0, interrupt);
        assert_throws(setter);
        assert_null(peek(KEY));
    }
}

SIZED_TEST(X8_autorelease_throws)
{
    fill(ASSOC_RETAIN, 0);
    throw_from(AUTORELEASE, 0, [] { assoc_get(store, OBJECT, KEY); });
    drain_pool();
    assert_only_the_store_holds_what_was_filled();
}

SIZED_TEST(X8_release_of_a_paid_readers_spare_throws)
{
    static void *winner;
    action *const readers[] = {
        [] { assoc_get_retained(store, OBJECT, KEY); },
        [] { assoc_get(store, OBJECT, KEY); },
        [] { assoc_get_or_set(store, OBJECT, KEY, B, ASSOC_ASSIGN, &winner); },
        [] { visit(SIZE_MAX); },
    };
    add_neighbours();
    for (action *reader : readers) {
        put(A, ASSOC_RETAIN);
        during(RETAIN, 0, [] { put(nullptr, ASSOC_ASSIGN); });
        // The first release is the writer's.
        throw_from(RELEASE, 1, reader);
        drain_pool();
        assert_int_equal(references(A), 1);
    }
}

SIZED_TEST(X8_remove_all_releases_the_rest_wherever_release_throws)
{
    for (uint64_t system : {0, 1}) {
        for (size_t position = 0; position + system < key_count; position++) {
            fill(ASSOC_RETAIN, system);
            throw_from(RELEASE, position, [] { assoc_remove_all(store, OBJECT); });
            assert_int_equal(filled_alive(), system);
            assert_int_equal(stats_of(store).associations, system);
        }
    }
}

SIZED_TEST(X8_dispose_releases_the_rest_wherever_release_throws)
{
    for (uint64_t system : {0x0, 0x1, 0x6}) {
        for (size_t position = 0; position < key_count; position++) {
            fill(ASSOC_COPY, system);
            throw_from(RELEASE, position, [] { assoc_dispose(store, OBJECT); });
            assert_int_equal(filled_alive(), 0);
            assert_int_equal(stats_of(store).associations, 0);
        }
    }
}

SIZED_TEST(X8_dispose_also_removes_what_the_throwing_release_attached)
{
    fill(ASSOC_RETAIN, 0);
    during(RELEASE, 0, [] {
        put(B, ASSOC_RETAIN);
        interrupt();
    });
    assert_throws([] { assoc_dispose(store, OBJECT); });
    assert_null(peek(KEY));
}

SIZED_TEST(X8_a_store_whose_destroy_threw_lives_on)
{
    for (size_t position = 0; position < key_count; position++) {
        fill(ASSOC_RETAIN, 1);
        assert_ok(assoc_set(store, object_at(2), KEY, A, ASSOC_RETAIN));
        throw_from(RELEASE, position, [] { assoc_store_destroy(store); });
    }
}

SIZED_TEST(X8_a_visit_leaks_nothing_wherever_the_visitor_or_release_throws)
{
    fill(ASSOC_RETAIN, 0);
    for (size_t position = 0; position < key_count; position++) {
        assert_throws([&] { visit(position); });
        assert_throws([&] {
            size_t remaining = position;
            assoc_visit_stopped(store, nullptr, count_down, &remaining);
        });
        throw_from(RELEASE, position, [] { visit(SIZE_MAX); });
        assert_only_the_store_holds_what_was_filled();
    }
}

SIZED_TEST(X8_a_sweep_keeps_no_table_wherever_is_dead_or_release_throws)
{
    for (size_t position = 0; position < key_count; position += 1 + position / 4) {
        fill(ASSOC_RETAIN, 1);
        assert_throws([&] { sweep(position); });
        assert_int_equal(filled_alive(), key_count - position);
        fill(ASSOC_RETAIN, 1);
        throw_from(RELEASE, position, [] { sweep(SIZE_MAX); });
        assert_int_equal(filled_alive(), key_count - position - 1);
        assert_int_equal(stats_of(store).associations, filled_alive());
    }
}

TEST(X8_a_sweep_unlinks_a_record_whose_last_release_throws)
{
    put(A, ASSOC_RETAIN);
    strand_in_a_record(OBJECT);
    during(RELEASE, 0, interrupt);
    assert_throws([] { sweep(SIZE_MAX); });
    assert_as_new(OBJECT);
}

SIZED_TEST(X8_no_slot_or_target_leaks_when_its_release_or_a_visitor_throws)
{
    action *const loaders[] = {
        [] { visit(SIZE_MAX); },
        [] { sweep(SIZE_MAX); },
        [] { assoc_get_or_set(store, OBJECT, KEY, B, ASSOC_WEAK, nullptr); },
        [] { assoc_compare_and_set(store, OBJECT, KEY, A, B, ASSOC_WEAK); },
        [] { assoc_compare_and_set(store, OBJECT, KEY, C, B, ASSOC_WEAK); },
    };
    reopen(weak_config());
    for (action *loader : loaders) {
        add_neighbours();
        put(A, ASSOC_WEAK);
        throw_from(RELEASE, 0, loader);
    }
    assoc_dispose(store, OBJECT);
    put(A, ASSOC_WEAK);
    throw_from(AUTORELEASE, 0, [] { assoc_get(store, OBJECT, KEY); });
    assert_throws([] { visit(0); });
    assert_throws([] { sweep(0); });
    assert_ptr_equal(peek(KEY), A);
}
