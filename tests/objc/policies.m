/* The five policies, replacing, clearing and removing. */
#include "support.h"

static const struct {
    objc_AssociationPolicy policy, number;
    BOOL retains, copies, autoreleases;
} policies[] = {
    {OBJC_ASSOCIATION_ASSIGN, 0, NO, NO, NO},
    {OBJC_ASSOCIATION_RETAIN_NONATOMIC, 1, YES, NO, ON_LIBOBJC2},
    {OBJC_ASSOCIATION_COPY_NONATOMIC, 3, NO, YES, ON_LIBOBJC2},
    {OBJC_ASSOCIATION_RETAIN, 01401, YES, NO, YES},
    {OBJC_ASSOCIATION_COPY, 01403, NO, YES, YES},
};
enum { POLICIES = sizeof policies / sizeof *policies };

static char key, other_key;

TEST(each_policy_holds_and_returns_its_value_in_its_own_way)
{
    for (int p = 0; p < POLICIES; p++) {
        id owner = [NSObject new], value = [Tracked new];
        assert_int_equal(policies[p].policy, policies[p].number);
        objc_setAssociatedObject(owner, &key, value, policies[p].policy);
        assert_int_equal([value retainCount], 1 + policies[p].retains);
        assert_int_equal(live(), 1 + policies[p].copies);

        NSAutoreleasePool *pool = [NSAutoreleasePool new];
        id got = objc_getAssociatedObject(owner, &key);
        assert_int_equal(got != value, policies[p].copies);
        assert_int_equal([got retainCount], 1 + policies[p].retains + policies[p].autoreleases);
        assert_int_equal([pool autoreleaseCount], policies[p].autoreleases);
        [pool drain];

        [owner release];
        assert_int_equal([value retainCount], 1);
        [value release];
        assert_int_equal(live(), 0);
    }
}

TEST(the_old_value_is_released_under_its_own_policy)
{
    id owner = [[NSObject new] autorelease];
    id first = [[Tracked new] autorelease], second = [[Tracked new] autorelease];
    for (int p = 0; p < POLICIES; p++) {
        for (int q = 0; q < POLICIES; q++) {
            objc_setAssociatedObject(owner, &key, first, policies[p].policy);
            objc_setAssociatedObject(owner, &key, second, policies[q].policy);
            assert_int_equal([first retainCount], 1);
            assert_int_equal(live(), 2 + policies[q].copies);
            objc_setAssociatedObject(owner, &key, nil, policies[p].policy);
            assert_null(objc_getAssociatedObject(owner, &key));
            assert_int_equal([second retainCount], 1);
            assert_int_equal(live(), 2);
        }
    }
}

TEST(an_atomic_get_outlives_the_association)
{
    id owner = [NSObject new];
    objc_setAssociatedObject(owner, &key, [[Tracked new] autorelease], OBJC_ASSOCIATION_COPY);
    Tracked *copy = objc_getAssociatedObject(owner, &key);
    [owner release];
    assert_int_equal(live(), 2);
    assert_true(copy->intact);
}

TEST(remove_empties_one_owner_only)
{
    id owner = [[NSObject new] autorelease], bystander = [[NSObject new] autorelease];
    attach(owner, &key);
    attach(owner, &other_key);
    attach(bystander, &key);
    objc_removeAssociatedObjects(owner);
    assert_int_equal(live(), 1);
    assert_null(objc_getAssociatedObject(owner, &other_key));
    assert_non_null(objc_getAssociatedObject(bystander, &key));
}

/* This runs first, when the library has no store yet. */
TEST(reads_and_removals_work_before_any_set)
{
    id owner = [NSObject new];
    objc_removeAssociatedObjects(owner);
    assert_null(objc_getAssociatedObject(owner, &key));
    [owner release];
}

TEST(a_nil_owner_has_nothing)
{
    objc_setAssociatedObject(nil, &key, nil, OBJC_ASSOCIATION_RETAIN);
    objc_removeAssociatedObjects(nil);
    assert_null(objc_getAssociatedObject(nil, &key));
}

int test_policies(void)
{
    const struct CMUnitTest tests[] = {
        IN_POOL(reads_and_removals_work_before_any_set),
        IN_POOL(a_nil_owner_has_nothing),
        IN_POOL(each_policy_holds_and_returns_its_value_in_its_own_way),
        IN_POOL(the_old_value_is_released_under_its_own_policy),
        IN_POOL(an_atomic_get_outlives_the_association),
        IN_POOL(remove_empties_one_owner_only),
    };
    return cmocka_run_group_tests_name("policies", tests, NULL, NULL);
}
