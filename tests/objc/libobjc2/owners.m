/* Every kind of owner that libobjc2 has, and what the runtime itself does with them. */
#include "test.h"

#include <Block.h>
#include <pthread.h>

static char key, other_key;

void attach(id owner, const void *where)
{
    id value = [Root new];
    objc_setAssociatedObject(owner, where, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    objc_release(value);
}

const void *peek(id owner, const void *where)
{
    @autoreleasepool {
        return objc_getAssociatedObject(owner, where);
    }
}

int check_for_leaks(__attribute__((unused)) void **state)
{
    long leaked = live;
    live = 0;
    return leaked != 0;
}

/* A value that sets the key which it is leaving. */
@interface Successor : Root {
@public
    id owner;
}
@end
@implementation Successor
- (void)dealloc
{
    attach(owner, &key);
    [super dealloc];
}
@end

@interface Noting : Root {
@public
    int notices;
}
@end
@implementation Noting
- (void)_noteAssociatedObjects
{
    notices++;
}
@end

TEST(an_owner_gets_no_hidden_class_and_takes_its_values_with_it)
{
    Noting *owner = [Noting new];
    attach(owner, &key);
    attach(owner, NULL);
    assert_ptr_equal(*(Class *)owner, objc_getClass("Noting"));
    assert_int_equal(owner->notices, 1);
    assert_non_null(peek(owner, NULL));
    assert_ptr_not_equal(peek(owner, NULL), peek(owner, &key));
    objc_release(owner);
}

TEST(a_nonatomic_get_outlives_the_association)
{
    id owner = [Root new];
    attach(owner, &key);
    @autoreleasepool {
        objc_getAssociatedObject(owner, &key);
        objc_release(owner);
        assert_int_equal(live, 1);
    }
}

TEST(a_block_is_copied_off_the_stack)
{
    objc_AssociationPolicy policies[] = {OBJC_ASSOCIATION_COPY, OBJC_ASSOCIATION_RETAIN};
    id owner = [Root new];
    for (int p = 0; p < 2; p++) {
        int (^block)(void) = ^{
            return p;
        };
        objc_setAssociatedObject(owner, &key, (id)block, policies[p]);
        assert_ptr_not_equal(peek(owner, &key), block);
        assert_int_equal(((int (^)(void))peek(owner, &key))(), p);
    }
    objc_release(owner);
}

TEST(a_heap_block_may_own_and_be_held_weakly)
{
    int captured = 1;
    id block = (id)Block_copy(^{
        return captured;
    });
    attach(block, &key);
    Block_release(Block_copy(block));
    assert_non_null(peek(block, &key));
    objc_setAssociatedObject(objc_getClass("Root"), &key, block, OBJC_ASSOCIATION_WEAK);
    assert_ptr_equal(peek(objc_getClass("Root"), &key), block);
    Block_release(block);
    assert_null(peek(objc_getClass("Root"), &key));
}

TEST(a_tagged_pointer_may_be_value_and_owner)
{
    assert_true(objc_registerSmallObjectClass_np(new_root_class("Tagged"), 1));
    id tagged = (id)(uintptr_t)0x1231, owner = [Root new];
    objc_setAssociatedObject(owner, &key, tagged, OBJC_ASSOCIATION_RETAIN);
    assert_ptr_equal(peek(owner, &key), tagged);
    objc_setAssociatedObject(owner, &key, tagged, OBJC_ASSOCIATION_WEAK);
    assert_ptr_equal(peek(owner, &key), tagged);
    objc_release(owner);

    attach(tagged, &key);
    assert_non_null(peek(tagged, &key));
    assert_null(peek((id)(uintptr_t)0x1241, &key));
    objc_removeAssociatedObjects(tagged);
}

TEST(an_owner_may_be_synchronized_on)
{
    id before = [Root new], after = [Root new];
    attach(before, &key);
    @synchronized(before) {
        @synchronized(after) {
            attach(after, &key);
            assert_non_null(peek(before, &key));
        }
    }
    assert_non_null(peek(after, &key));
    objc_release(before);
    objc_release(after);
}

TEST(an_owner_may_move_under_another_root)
{
    Class other = new_root_class("OtherRoot");
    id owner = [Root new];
    attach(owner, &key);
    object_setClass(owner, other);
    assert_non_null(peek(owner, &key));
    objc_release(owner);
}

TEST(an_emptied_owner_may_move_under_another_root)
{
    id owner = [Root new];
    attach(owner, &key);
    objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_RETAIN);
    object_setClass(owner, new_root_class("ThirdRoot"));
    attach(owner, &key);
    objc_release(owner);
}

TEST(a_disposed_class_takes_its_values_and_its_ban_with_it)
{
    Class made = objc_allocateClassPair(objc_getClass("Root"), "Made", 0);
    objc_registerClassPair(made);
    attach(made, &key);
    attach(object_getClass(made), &key);
    assert_int_equal(live, 2);
    assoc_objc_forbid_class(made);
    objc_disposeClassPair(made);
    assert_int_equal(live, 0);

    /* The allocator will give one of these the same address. */
    for (int i = 0; i < 20; i++) {
        Class next = objc_allocateClassPair(objc_getClass("Root"), "Made", 0);
        objc_registerClassPair(next);
        id owner = [next new];
        attach(owner, &key);
        objc_release(owner);
        objc_disposeClassPair(next);
    }
}

TEST(a_clone_inherits_until_it_sets)
{
    id prototype = [Root new], clone = object_clone_np(prototype), heir = object_clone_np(clone);
    live += 2; /* they did not come from +new */
    attach(prototype, &key);
    attach(prototype, &other_key);
    @autoreleasepool {
        assert_ptr_equal(object_getPrototype_np(heir), clone);
    }
    assert_null(object_getPrototype_np(prototype));
    assert_ptr_equal(peek(heir, &key), peek(prototype, &key));

    attach(clone, &key);
    objc_setAssociatedObject(clone, &other_key, nil, OBJC_ASSOCIATION_RETAIN);
    assert_ptr_equal(peek(heir, &key), peek(clone, &key));
    assert_ptr_not_equal(peek(clone, &key), peek(prototype, &key));
    assert_null(peek(heir, &other_key));

    objc_removeAssociatedObjects(clone);
    assert_ptr_equal(peek(clone, &key), peek(prototype, &key));
    objc_release(prototype);
    assert_non_null(peek(clone, &key));
    objc_release(heir);
    objc_release(clone);
}

TEST(a_dying_value_may_set_the_same_key)
{
    id owner = [Root new];
    for (int pass = 0; pass < 2; pass++) {
        Successor *value = [Successor new];
        value->owner = owner;
        objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_RETAIN);
        objc_release(value);
        if (pass == 0) {
            objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_RETAIN);
            assert_ptr_equal(object_getClass((id)peek(owner, &key)), objc_getClass("Root"));
        }
    }
    objc_release(owner);
}

enum { ROUNDS = 200000 };

/* Under the weak policy, each value dies as this thread lets go of it. */
static objc_AssociationPolicy racing_policy;

static void *keep_replacing(void *owner)
{
    for (int round = 0; round < ROUNDS; round++) {
        id value = [Root new];
        objc_setAssociatedObject(owner, &key, value, racing_policy);
        objc_release(value);
    }
    return NULL;
}

static void race_gets_and_sets(objc_AssociationPolicy policy)
{
    racing_policy = policy;
    id owner = [Root new];
    attach(owner, &key);
    pthread_t setter;
    assert_int_equal(pthread_create(&setter, NULL, keep_replacing, owner), 0);
    Class root = objc_getClass("Root");
    long wrong = 0;
    for (int round = 0; round < ROUNDS; round++) {
        @autoreleasepool {
            id got = objc_getAssociatedObject(owner, &key);
            if (got)
                wrong += object_getRetainCount_np(got) == 0 || object_getClass(got) != root;
            else
                wrong += policy != OBJC_ASSOCIATION_WEAK;
        }
    }
    assert_int_equal(pthread_join(setter, NULL), 0);
    assert_int_equal(wrong, 0);
    objc_release(owner);
}

TEST(an_atomic_get_may_race_a_set)
{
    race_gets_and_sets(OBJC_ASSOCIATION_RETAIN);
}

TEST(a_weak_get_may_race_a_set_and_a_death)
{
    race_gets_and_sets(OBJC_ASSOCIATION_WEAK);
}

int main(void)
{
    /* A ban and a clone each change the path that later calls take, so they come last. */
    const struct CMUnitTest tests[] = {
        NO_LEAKS(an_owner_gets_no_hidden_class_and_takes_its_values_with_it),
        NO_LEAKS(a_nonatomic_get_outlives_the_association),
        NO_LEAKS(a_block_is_copied_off_the_stack),
        NO_LEAKS(a_heap_block_may_own_and_be_held_weakly),
        NO_LEAKS(a_tagged_pointer_may_be_value_and_owner),
        NO_LEAKS(an_owner_may_be_synchronized_on),
        NO_LEAKS(an_owner_may_move_under_another_root),
        NO_LEAKS(an_emptied_owner_may_move_under_another_root),
        NO_LEAKS(a_dying_value_may_set_the_same_key),
        NO_LEAKS(an_atomic_get_may_race_a_set),
        NO_LEAKS(a_weak_get_may_race_a_set_and_a_death),
        NO_LEAKS(a_disposed_class_takes_its_values_and_its_ban_with_it),
        NO_LEAKS(a_clone_inherits_until_it_sets),
        NO_LEAKS(a_heap_block_may_own_and_be_held_weakly), /* again, on that path */
    };
    int failed = test_arc();
    return failed + cmocka_run_group_tests_name("owners", tests, NULL, NULL) != 0;
}
