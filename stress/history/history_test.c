/* The checker accepts what the contract allows, and rejects the nearest thing that it does not. */
#include <check.h>
#include <history/history.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define CALL(what, from, until, ...)                                                               \
    {.kind = CALL_##what, .invoked = (from), .returned = (until), __VA_ARGS__}
#define OWNS(word) .value = (word), .policy = ASSOC_RETAIN
#define SYSTEM(word) .value = (word), .policy = ASSOC_RETAIN | ASSOC_SYSTEM
#define FIRST .first_association = true
#define RELEASED(...)                                                                              \
    .released = {__VA_ARGS__}, .release_count = sizeof((int[]){__VA_ARGS__}) / sizeof(int)

/* `calls` is linearizable, and would not be with `field` set to `wrong`. */
#define ASSERT_HINGES_ON(calls, field, wrong)                                                      \
    do {                                                                                           \
        assert_true(history_is_linearizable(calls, COUNT(calls), stderr));                         \
        __typeof__(field) right = (field);                                                         \
        (field) = (wrong);                                                                         \
        assert_false(history_is_linearizable(calls, COUNT(calls), NULL));                          \
        (field) = right;                                                                           \
    } while (0)

static void reads_follow_real_time(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, OWNS(1), FIRST),
        CALL(SET, 2, 9, OWNS(2), RELEASED(1)),
        CALL(GET, 3, 6, .result = 2),
        CALL(GET_RETAINED, 5, 8, .result = 1),
        CALL(GET, 10, 11, .result = 2),
        CALL(GET, 10, 11, .object = 1),
        CALL(VISIT, 12, 13, .result = 2, .result_policy = ASSOC_RETAIN),
    };
    ASSERT_HINGES_ON(calls, calls[3].invoked, 7);
    ASSERT_HINGES_ON(calls, calls[2].result, 0);
    ASSERT_HINGES_ON(calls, calls[4].result, 1);
    ASSERT_HINGES_ON(calls, calls[5].result, 2);
    ASSERT_HINGES_ON(calls, calls[6].result_policy, ASSOC_COPY);
}

static void only_a_call_without_a_reference_may_confuse_values_at_one_address(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, .value = 1, FIRST),
        CALL(GET, 2, 3, .result = 101, .modulus = 100, .borrowed = true),
        CALL(COMPARE_AND_SET, 4, 5, OWNS(2), .expected = 101, .modulus = 100),
        CALL(GET, 6, 7, .result = 2, .modulus = 100),
    };
    ASSERT_HINGES_ON(calls, calls[1].result, 102);
    ASSERT_HINGES_ON(calls, calls[2].modulus, 0);
    ASSERT_HINGES_ON(calls, calls[3].result, 102);
    ASSERT_HINGES_ON(calls, calls[3].borrowed, true);
}

static void a_displaced_value_is_released_by_its_displacer(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, OWNS(1), FIRST),
        CALL(SET, 2, 5, OWNS(2), RELEASED(3)),
        CALL(SET, 3, 4, OWNS(3), RELEASED(1, 1)),
        CALL(SET, 6, 7, .value = 4, RELEASED(2)),
        CALL(SET, 8, 9, .value = 0),
    };
    ASSERT_HINGES_ON(calls, calls[1].released[0], 1);
    ASSERT_HINGES_ON(calls, calls[3].release_count, 0);
    ASSERT_HINGES_ON(calls, calls[3].policy, ASSOC_COPY);
}

static void conditional_calls_have_one_winner(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(GET_OR_SET, 0, 3, OWNS(1), .status = ASSOC_CONFLICT, .result = 2),
        CALL(GET_OR_SET, 1, 2, OWNS(2), FIRST, .result = 2),
        CALL(COMPARE_AND_SET, 4, 7, OWNS(3), .expected = 2, RELEASED(2)),
        CALL(COMPARE_AND_SET, 4, 6, OWNS(4), .expected = 2, .status = ASSOC_CONFLICT),
        CALL(TAKE, 8, 9, .result = 0),
        CALL(TAKE, 8, 9, .result = 3, .result_policy = ASSOC_RETAIN),
    };
    ASSERT_HINGES_ON(calls, calls[0].result, 1);
    ASSERT_HINGES_ON(calls, calls[0].status, ASSOC_OK);
    ASSERT_HINGES_ON(calls, calls[3].status, ASSOC_OK);
    ASSERT_HINGES_ON(calls, calls[2].invoked, 7);
    ASSERT_HINGES_ON(calls, calls[4], calls[5]);
}

static void remove_all_is_one_step_and_spares_system_entries(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, OWNS(1), FIRST),
        CALL(SET, 2, 3, OWNS(2), .key = 1),
        CALL(SET, 4, 5, SYSTEM(3), .key = 2),
        CALL(REMOVE_ALL, 6, 20, RELEASED(2, 1)),
        CALL(GET, 7, 8, .result = 0),
        CALL(GET, 9, 10, .key = 1, .result = 0),
        CALL(GET, 11, 12, .key = 2, .result = 3),
    };
    ASSERT_HINGES_ON(calls, calls[5].result, 2);
    ASSERT_HINGES_ON(calls, calls[6].result, 0);
    ASSERT_HINGES_ON(calls, calls[3].release_count, 1);
}

static void dispose_repeats_until_the_object_is_empty(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, OWNS(1), FIRST),
        CALL(SET, 2, 3, SYSTEM(2), .key = 1),
        CALL(DISPOSE, 4, 20, RELEASED(1, 2, 3), .last_release = 8),
        CALL(SET, 6, 7, OWNS(3), FIRST),
    };
    ASSERT_HINGES_ON(calls, calls[2].release_count, 2);
    struct history_call system_first = CALL(DISPOSE, 4, 20, RELEASED(2, 1, 3));
    ASSERT_HINGES_ON(calls, calls[2], system_first);
}

static void first_association_runs_when_it_must_and_may(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 3, .value = 1, FIRST), CALL(SET, 1, 2, .value = 2, .key = 1),
        CALL(REMOVE_ALL, 4, 5, .key = 0),   CALL(SET, 6, 7, .value = 3),
        CALL(SET, 8, 9, .value = 0),        CALL(SET, 10, 11, .value = 4, FIRST),
        CALL(DISPOSE, 12, 13, .key = 0),    CALL(SET, 14, 15, .value = 5, FIRST),
    };
    ASSERT_HINGES_ON(calls, calls[0].first_association, false);
    ASSERT_HINGES_ON(calls, calls[1].first_association, true);
    ASSERT_HINGES_ON(calls, calls[4].first_association, true);
    ASSERT_HINGES_ON(calls, calls[7].first_association, false);
}

static void only_some_calls_may_run_out_of_memory(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, SYSTEM(1), FIRST),
        CALL(SET, 2, 3, OWNS(2), .status = ASSOC_NO_MEMORY),
        CALL(REMOVE_ALL, 4, 5, .status = ASSOC_NO_MEMORY),
        CALL(GET, 6, 7, .result = 1),
    };
    ASSERT_HINGES_ON(calls, calls[3].result, 2);
    ASSERT_HINGES_ON(calls, calls[1].value, 0);
    ASSERT_HINGES_ON(calls, calls[0].policy, ASSOC_RETAIN);
}

static void a_weak_entry_reads_as_empty_from_its_targets_death_on(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, .value = 1, .policy = ASSOC_WEAK, FIRST),
        CALL(VISIT, 2, 3, .skips_weak = true),
        CALL(GET, 4, 5, .result = 1),
        CALL(DEATH, 6, 9, .expected = 1),
        CALL(GET, 7, 8, .result = 0),
        CALL(COMPARE_AND_SET, 10, 11, OWNS(2)),
    };
    ASSERT_HINGES_ON(calls, calls[1].skips_weak, false);
    ASSERT_HINGES_ON(calls, calls[2].borrowed, true);
    ASSERT_HINGES_ON(calls, calls[3].invoked, 9);
    ASSERT_HINGES_ON(calls, calls[3].expected, 2);
    ASSERT_HINGES_ON(calls, calls[5].expected, 1);
    ASSERT_HINGES_ON(calls, calls[5].first_association, true);
}

static void what_a_collector_empties_is_as_new(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, OWNS(1), FIRST),
        CALL(REMOVE_IF, 2, 3, .expected = 1, RELEASED(1)),
        CALL(SET, 4, 5, OWNS(2), FIRST),
        CALL(REWRITE, 6, 7, .result = 2, .result_policy = ASSOC_RETAIN, .value = 3),
        CALL(MOVE, 8, 9, .to = 5),
        CALL(SET, 10, 11, OWNS(4), FIRST),
        CALL(MOVE, 12, 13, .to = 5, .status = ASSOC_CONFLICT),
        CALL(GET, 14, 15, .object = 5, .result = 3),
    };
    ASSERT_HINGES_ON(calls, calls[1].expected, 2);
    ASSERT_HINGES_ON(calls, calls[1].release_count, 0);
    ASSERT_HINGES_ON(calls, calls[2].first_association, false);
    ASSERT_HINGES_ON(calls, calls[3].value, 2);
    ASSERT_HINGES_ON(calls, calls[4].status, ASSOC_NO_MEMORY);
    ASSERT_HINGES_ON(calls, calls[5].first_association, false);
    ASSERT_HINGES_ON(calls, calls[6].status, ASSOC_OK);
}

static void only_a_set_that_overlaps_the_sweep_may_miss_its_notice(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, OWNS(1), FIRST),
        CALL(REMOVE_IF, 2, 3, .expected = 1, RELEASED(1), .sweep_returned = 8),
        CALL(GET, 4, 5, .result = 0),
        CALL(SET, 7, 9, OWNS(2)),
    };
    ASSERT_HINGES_ON(calls, calls[1].sweep_returned, 6);
    ASSERT_HINGES_ON(calls, calls[2].result, 1);
}

static void a_call_cut_short_by_a_fork_has_taken_effect_or_never_will(void **state)
{
    (void)state;
    struct history_call calls[] = {
        CALL(SET, 0, 1, .value = 1, FIRST), CALL(MOVE, 2, 3, .to = 5, .unfinished = true),
        CALL(VANISH, 2, 3, .thread = 0),    CALL(GET, 4, 5, .result = 1),
        CALL(GET, 6, 7, .object = 5),
    };
    ASSERT_HINGES_ON(calls, calls[4].result, 1);
    ASSERT_HINGES_ON(calls, calls[1].unfinished, false);
    calls[3].result = 0, calls[4].result = 1;
    ASSERT_HINGES_ON(calls, calls[4].result, 0);
}

/* Rounds of 8 overlapping sets have 8! orders each, so this ends only if dead ends are kept. */
static void a_long_history_is_searched_and_explained(void **state)
{
    (void)state;
    enum { SETS = 800 };
    struct history_call *calls = test_calloc(SETS + 1, sizeof *calls);
    for (uint64_t i = 0; i < SETS; i++)
        calls[i] = (struct history_call)CALL(SET, i / 8 * 2, i / 8 * 2 + 1, .value = i + 1);
    calls[0].first_association = true;
    calls[SETS] = (struct history_call)CALL(GET, SETS, SETS, .result = SETS - 7);
    assert_true(history_is_linearizable(calls, SETS + 1, stderr));

    calls[SETS].result--;
    char *text = NULL;
    size_t size = 0;
    FILE *report = open_memstream(&text, &size);
    assert_false(history_is_linearizable(calls, SETS + 1, report));
    fclose(report);
    assert_non_null(strstr(text, "none can:\n  [ 800,  800] T0 get(o0, k0) -> v792\n"));
    free(text);
    test_free(calls);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_follow_real_time),
        cmocka_unit_test(only_a_call_without_a_reference_may_confuse_values_at_one_address),
        cmocka_unit_test(a_displaced_value_is_released_by_its_displacer),
        cmocka_unit_test(conditional_calls_have_one_winner),
        cmocka_unit_test(remove_all_is_one_step_and_spares_system_entries),
        cmocka_unit_test(dispose_repeats_until_the_object_is_empty),
        cmocka_unit_test(first_association_runs_when_it_must_and_may),
        cmocka_unit_test(only_some_calls_may_run_out_of_memory),
        cmocka_unit_test(a_weak_entry_reads_as_empty_from_its_targets_death_on),
        cmocka_unit_test(what_a_collector_empties_is_as_new),
        cmocka_unit_test(only_a_set_that_overlaps_the_sweep_may_miss_its_notice),
        cmocka_unit_test(a_call_cut_short_by_a_fork_has_taken_effect_or_never_will),
        cmocka_unit_test(a_long_history_is_searched_and_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
