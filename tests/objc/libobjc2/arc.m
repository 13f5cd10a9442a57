/* Code compiled with ARC. */
#include "test.h"

static char key;

@interface Root (Label)
@property(nonatomic) id label;
@end
@implementation Root (Label)
- (id)label
{
    return objc_getAssociatedObject(self, _cmd);
}

- (void)setLabel:(id)label
{
    objc_setAssociatedObject(self, @selector(label), label, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}
@end

/* Its strong ivar gives this root a .cxx_destruct of its own. */
__attribute__((objc_root_class))
@interface Holder {
@public
    Class isa;
    id held;
}
@end
@implementation Holder
@end

static BOOL value_outlived_ivar;

@interface Witness : Root {
@public
    __unsafe_unretained id holder;
}
@end
@implementation Witness
- (void)dealloc
{
    value_outlived_ivar = peek(holder, &key) != NULL;
}
@end

TEST(the_classic_category_property_works)
{
    @autoreleasepool {
        Root *owner = [Root new], *label = [Root new];
        owner.label = label;
        assert_true(owner.label == label);
    }
}

TEST(a_block_keeps_what_it_captured_as_long_as_its_owner_lives)
{
    __attribute__((objc_precise_lifetime)) id owner = [Root new];
    @autoreleasepool {
        id captured = [Root new];
        id (^block)(void) = ^{
            return captured;
        };
        objc_setAssociatedObject(owner, &key, block, OBJC_ASSOCIATION_COPY_NONATOMIC);
        block = objc_getAssociatedObject(owner, &key);
        assert_true(block() == captured);
    }
    assert_int_equal(live, 2);
}

TEST(a_root_keeps_its_own_destructor_which_runs_first)
{
    Class cls = make_like_root("Holder");
    @autoreleasepool {
        Holder *owner = [cls new];
        Witness *witness = [Witness new];
        witness->holder = owner;
        owner->held = witness;
        witness = nil;
        attach(owner, &key);
    }
    assert_true(value_outlived_ivar);
}

TEST(a_weak_value_reads_as_nil_once_it_has_died)
{
    __attribute__((objc_precise_lifetime)) id owner = [Root new];
    @autoreleasepool {
        __attribute__((objc_precise_lifetime)) id value = [Root new];
        objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_WEAK);
        assert_true(objc_getAssociatedObject(owner, &key) == value);
    }
    assert_int_equal(live, 1);
    assert_null(peek(owner, &key));
    attach(owner, &key);
    assert_non_null(peek(owner, &key));
}

TEST(a_weak_value_may_be_its_owner_or_outlive_it)
{
    __attribute__((objc_precise_lifetime)) id survivor = [Root new];
    @autoreleasepool {
        id owner = [Root new];
        objc_setAssociatedObject(owner, &key, owner, OBJC_ASSOCIATION_WEAK);
        objc_setAssociatedObject(owner, NULL, survivor, OBJC_ASSOCIATION_WEAK);
        assert_true(objc_getAssociatedObject(owner, &key) == owner);
    }
    assert_int_equal(live, 1);
}

int test_arc(void)
{
    const struct CMUnitTest tests[] = {
        NO_LEAKS(the_classic_category_property_works),
        NO_LEAKS(a_block_keeps_what_it_captured_as_long_as_its_owner_lives),
        NO_LEAKS(a_root_keeps_its_own_destructor_which_runs_first),
        NO_LEAKS(a_weak_value_reads_as_nil_once_it_has_died),
        NO_LEAKS(a_weak_value_may_be_its_owner_or_outlive_it),
    };
    return cmocka_run_group_tests_name("ARC", tests, NULL, NULL);
}
