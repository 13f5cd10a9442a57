/* Creating and destroying a store, and what it accepts as a word. */
#include "test.h"

#include <string.h>

static void assert_rejected(const assoc_config *config)
{
    size_t bytes = allocated_bytes();
    assoc_store *other = store;
    assert_int_equal(assoc_store_create(config, &other), ASSOC_INVALID);
    assert_null(other);
    assert_int_equal(allocated_bytes(), bytes);
}

static void count_call(void *counter, void *object)
{
    assert_ptr_equal(object, OBJECT);
    ++*(int *)counter;
}

TEST(S1_stores_are_independent)
{
    int calls = 0;
    assoc_config config = {sizeof config, .context = &calls, .first_association = count_call};
    assoc_store *other = new_store(config);
    put(A, ASSOC_RETAIN);
    assert_null(assoc_get(other, OBJECT, KEY));
    assert_ok(assoc_set(other, OBJECT, KEY, B, ASSOC_ASSIGN));
    assert_int_equal(calls, 1);
    assert_ptr_equal(assoc_get(other, OBJECT, KEY), B);
    assoc_dispose(other, OBJECT);
    assoc_store_destroy(other);
    assert_log("");
    assert_ptr_equal(peek(KEY), A);
}

static assoc_store *twin;

static void clear_in_twin(void)
{
    require(assoc_set(twin, OBJECT, KEY, NULL, ASSOC_ASSIGN) == ASSOC_OK);
}

TEST(S1_a_writer_pays_no_reader_of_another_store)
{
    twin = new_store(host_config());
    assert_ok(assoc_set(twin, OBJECT, KEY, A, ASSOC_RETAIN));
    /* Having read it there, this thread is among those that the twin's writer looks at. */
    drop(assoc_get_retained(twin, OBJECT, KEY));
    put(A, ASSOC_RETAIN);
    during(RETAIN, 0, clear_in_twin);
    drop(assoc_get_retained(store, OBJECT, KEY));
    assert_log("retain(A) release(A)");
    assoc_store_destroy(twin);
}

SIZED_TEST(S1_every_callback_is_optional)
{
    reopen(plain_config());
    add_neighbours();
    put(A, ASSOC_ASSIGN);
    assert_ptr_equal(assoc_get(store, OBJECT, KEY), A);
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_null(assoc_get(store, OBJECT, KEY));
}

TEST(S1_half_a_pair_is_invalid)
{
    assoc_config halves[] = {host_config(), host_config(), host_config(), host_config(),
                             weak_config()};
    halves[0].retain = NULL;
    halves[1].release = NULL;
    halves[2].allocate = NULL;
    halves[3].deallocate = NULL;
    halves[4].retain = NULL;
    halves[4].release = NULL;
    for (size_t i = 0; i < COUNT(halves); i++)
        assert_rejected(&halves[i]);
}

TEST(S1_only_some_of_the_weak_callbacks_are_invalid)
{
    for (unsigned given = 1; given < 7; given++) {
        assoc_config config = weak_config();
        config.weak_init = given & 1 ? config.weak_init : NULL;
        config.weak_load = given & 2 ? config.weak_load : NULL;
        config.weak_destroy = given & 4 ? config.weak_destroy : NULL;
        assert_rejected(&config);
    }
}

TEST(S1_an_unknown_flag_is_invalid)
{
    assoc_config config = host_config();
    for (config.flags = ASSOC_KEY_AS_CONTEXT << 1; config.flags; config.flags <<= 1)
        assert_rejected(&config);
}

TEST(S1_a_null_argument_is_invalid)
{
    assoc_config config = host_config();
    assert_rejected(NULL);
    assert_int_equal(assoc_store_create(&config, NULL), ASSOC_INVALID);
    assert_int_equal(assoc_set(NULL, OBJECT, KEY, A, ASSOC_ASSIGN), ASSOC_INVALID);
    assert_int_equal(assoc_remove_all(NULL, OBJECT), ASSOC_INVALID);
}

TEST(S1_a_null_store_holds_nothing)
{
    assoc_policy policy = ASSOC_COPY;
    assert_null(assoc_get(NULL, OBJECT, KEY));
    assert_null(assoc_get_retained(NULL, OBJECT, KEY));
    assert_null(assoc_take(NULL, OBJECT, KEY, &policy));
    assert_int_equal(policy, ASSOC_ASSIGN);
    assoc_dispose(NULL, OBJECT);
    assoc_visit_stopped(NULL, OBJECT, NULL, NULL);
    assoc_collect(NULL);
}

TEST(S1_the_only_smaller_config_is_that_of_release_0_1)
{
    assoc_config config = weak_config();
    const size_t released = offsetof(assoc_config, weak_init);
    for (config.size = 0; config.size < released; config.size++)
        assert_rejected(&config);
    for (config.size = released + sizeof(void *); config.size < sizeof config; config.size++)
        assert_rejected(&config);
    config.size = released;
    reopen(config);
    put(A, ASSOC_COPY);
    assert_int_equal(assoc_set(store, OBJECT, KEY, B, ASSOC_WEAK), ASSOC_INVALID);
}

TEST(S1_a_larger_size_needs_a_zero_excess)
{
    struct {
        assoc_config known;
        char excess[24];
    } future = {host_config(), {0}};
    future.known.size = sizeof future;
    for (size_t i = 0; i < sizeof future.excess; i++) {
        future.excess[i] = 1;
        assert_rejected(&future.known);
        future.excess[i] = 0;
    }
    assoc_store *other;
    assert_ok(assoc_store_create(&future.known, &other));
    assoc_store_destroy(other);
}

TEST(S1_the_config_is_copied)
{
    assoc_config config = host_config();
    assoc_store_destroy(store);
    assert_ok(assoc_store_create(&config, &store));
    explicit_bzero(&config, sizeof config);
    assert_ok(assoc_set(store, OBJECT, KEY, A, ASSOC_RETAIN));
    assert_log("retain(A)");
}

TEST(S1_each_status_has_its_own_message)
{
    const assoc_status unknown = ASSOC_COPY_FAILED + 1;
    for (assoc_status status = ASSOC_OK; status <= unknown; status++) {
        assert_true(strlen(assoc_status_message(status)) > 0);
        for (assoc_status other = ASSOC_OK; other < status; other++)
            assert_string_not_equal(assoc_status_message(status), assoc_status_message(other));
    }
    assert_string_equal(assoc_status_message((assoc_status)-1), assoc_status_message(unknown));
}

TEST(S1_the_library_has_the_version_of_its_header)
{
    assert_int_equal(assoc_version(), ASSOC_VERSION);
}

static const uintptr_t awkward[] = {
    1,           2,
    3,           7,
    0xFF,        UINT32_MAX,
    1ULL << 32,  1ULL << 47,
    1ULL << 56,  1ULL << 63,
    INTPTR_MAX,  UINTPTR_MAX - 1,
    UINTPTR_MAX, (1ULL << 63) + 1,
};

static void *awkward_at(size_t index)
{
    return (void *)awkward[index % COUNT(awkward)];
}

static void *retain_word(void *balance, void *word)
{
    *(uintptr_t *)balance += (uintptr_t)word;
    return word;
}

static void release_word(void *balance, void *word)
{
    *(uintptr_t *)balance -= (uintptr_t)word;
}

/* The keys are NULL and then the awkward words; each round shifts them and the values. */
static void *key_in_round(size_t round, size_t index)
{
    return index ? awkward_at(round + index) : NULL;
}

SIZED_TEST(S2_any_word_is_an_object_a_key_or_a_value)
{
    static uintptr_t balance;
    reopen((assoc_config){sizeof(assoc_config), &balance, .retain = retain_word,
                          .release = release_word});
    size_t keys = key_count < COUNT(awkward) ? key_count : COUNT(awkward);
    for (size_t round = 0; round < COUNT(awkward); round++) {
        for (size_t i = 0; i < COUNT(awkward); i++)
            for (size_t k = 0; k < keys; k++)
                assert_ok(assoc_set(store, awkward_at(i), key_in_round(round, k),
                                    awkward_at(round + i + k), ASSOC_RETAIN));
        for (size_t i = 0; i < COUNT(awkward); i++) {
            for (size_t k = 0; k < keys; k++) {
                void *value = assoc_get_retained(store, awkward_at(i), key_in_round(round, k));
                assert_ptr_equal(value, awkward_at(round + i + k));
                release_word(&balance, value);
            }
            assoc_dispose(store, awkward_at(i));
        }
        assert_int_equal(stats_of(store).associations, 0);
        assert_int_equal(balance, 0);
    }
}

TEST(S3_objects_are_not_retained)
{
    assert_ok(assoc_set(store, B, C, A, ASSOC_RETAIN));
    assoc_dispose(store, B);
    assert_log("retain(A) release(A)");
}

SIZED_TEST(S4_destroy_releases_every_value_and_returns_all_memory)
{
    fill(ASSOC_COPY, 1);
    populate(0, 500);
    assoc_store_destroy(store);
    store = NULL;
    assert_int_equal(filled_alive(), 0);
    assert_int_equal(references(A), 1);
    assert_int_equal(allocated_bytes(), 0);
}

static size_t resurrections;

/* Attaches to old and new objects, which lie on both sides of the sweep, and rebuilds tables. */
static void attach_during_destroy(void)
{
    assert_ok(assoc_set(store, OBJECT, key_at(resurrections), B, ASSOC_RETAIN_NONATOMIC));
    assert_ptr_equal(assoc_get(store, OBJECT, key_at(resurrections)), B);
    populate(resurrections, 40);
    if (--resurrections)
        during(RELEASE, 60, attach_during_destroy);
}

TEST(S4_destroy_disposes_of_what_its_callbacks_attach)
{
    put(A, ASSOC_RETAIN);
    resurrections = 20;
    during(RELEASE, 0, attach_during_destroy);
    close_store();
    assert_int_equal(resurrections, 0);
}

TEST(S4_destroy_frees_retired_tables)
{
    reopen(manual_config());
    churn(0);
    assert_true(stats_of(store).retired_bytes > 0);
    close_store();
}

TEST(S4_destroying_null_does_nothing)
{
    put(A, ASSOC_RETAIN);
    assoc_store_destroy(NULL);
    assert_log("");
}
