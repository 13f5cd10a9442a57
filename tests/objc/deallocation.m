/* Associations go with their owner, whatever kind of object it is and however it dies. */
#include "support.h"

static char key, late_key;

/* Leaves no reference to the value in a pool. */
static BOOL has(id owner, const void *where)
{
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    BOOL found = objc_getAssociatedObject(owner, where) != nil;
    [pool drain];
    return found;
}

@interface BareProxy : NSProxy
@end
@implementation BareProxy
@end

@interface SelfFreeing : NSObject
@end
@implementation SelfFreeing
- (void)dealloc
{
    NSDeallocateObject(self);
    return;
    [super dealloc];
}
@end

@interface Observable : NSObject {
    int level;
}
@end
@implementation Observable
- (void)setLevel:(int)value
{
    level = value;
}
@end

static BOOL readable_in_dealloc;

@interface LastMinuteOwner : NSObject
@end
@implementation LastMinuteOwner
- (void)dealloc
{
    readable_in_dealloc = has(self, &key);
    attach(self, &late_key);
    [super dealloc];
}
@end

/* A value that attaches another to its dying owner. */
@interface Clinger : NSObject {
@public
    id owner;
}
@end
@implementation Clinger
- (void)dealloc
{
    attach(owner, &late_key);
    [super dealloc];
}
@end

TEST(class_clusters_release_their_values)
{
    assert_releases_at_dealloc([[NSString alloc] initWithFormat:@"%d", 1]);
    assert_releases_at_dealloc([[NSMutableString alloc] initWithCapacity:8]);
    assert_releases_at_dealloc([[NSArray alloc] initWithObjects:@"a", nil]);
    assert_releases_at_dealloc([NSMutableArray new]);
    assert_releases_at_dealloc([[NSDictionary alloc] initWithObjectsAndKeys:@"a", @"b", nil]);
    assert_releases_at_dealloc([NSMutableSet new]);
    assert_releases_at_dealloc([[NSData alloc] initWithBytes:"ab" length:2]);
    assert_releases_at_dealloc([NSDate new]);

    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id number = [[NSNumber numberWithDouble:0.5] retain];
    [pool drain];
    assert_releases_at_dealloc(number);
}

TEST(proxies_release_their_values)
{
    assert_releases_at_dealloc([BareProxy alloc]);
    assert_releases_at_dealloc([[NSProtocolChecker alloc] initWithTarget:@"target"
                                                                protocol:@protocol(NSCopying)]);
}

TEST(an_owner_that_skips_super_dealloc_releases_its_values)
{
    assert_releases_at_dealloc([SelfFreeing new]);
}

TEST(a_zombie_releases_its_values)
{
    if (ON_LIBOBJC2)
        skip(); /* there GNUstep Base does not dispose of a zombie, whose ivars stay too */
    NSZombieEnabled = YES;
    assert_releases_at_dealloc([NSObject new]);
    NSZombieEnabled = NO;
}

TEST(a_class_keeps_its_values_apart_from_its_instances)
{
    id cls = [Observable class], instance = [Observable new];
    attach(cls, &key);
    assert_null(objc_getAssociatedObject(instance, &key));
    assert_null(objc_getAssociatedObject([NSObject class], &key));
    [instance release];
    assert_non_null(objc_getAssociatedObject(cls, &key));
    objc_removeAssociatedObjects(cls);
}

TEST(an_owner_may_change_class)
{
    id owner = [NSObject new];
    attach(owner, &key);
    object_setClass(owner, [SelfFreeing class]);
    assert_true(has(owner, &key));
    [owner release];
    assert_int_equal(live(), 0);

    Class made = objc_allocateClassPair([NSObject class], "MadeAtRunTime", 0);
    objc_registerClassPair(made);
    owner = [NSObject new];
    object_setClass(owner, made);
    assert_releases_at_dealloc(owner);
}

TEST(an_owner_may_be_observed)
{
    id owner = [Observable new], observer = [[NSObject new] autorelease];
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    attach(owner, &key);
    [owner addObserver:observer forKeyPath:@"level" options:0 context:NULL];
    assert_ptr_not_equal(*(Class *)owner, [Observable class]);
    assert_non_null(objc_getAssociatedObject(owner, &key));
    attach(owner, &late_key);
    [owner removeObserver:observer forKeyPath:@"level"];
    [pool drain];
    [owner release];
    assert_int_equal(live(), 0);
}

TEST(dealloc_may_get_and_set)
{
    id owner = [LastMinuteOwner new];
    attach(owner, &key);
    [owner release];
    assert_true(readable_in_dealloc);
    assert_int_equal(live(), 0);
}

TEST(what_a_dying_value_attaches_goes_too)
{
    id owner = [NSObject new];
    Clinger *clinger = [Clinger new];
    clinger->owner = owner;
    objc_setAssociatedObject(owner, &key, clinger, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [clinger release];
    [owner release];
    assert_int_equal(live(), 0);
}

TEST(a_recycled_pool_starts_clean)
{
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    attach(pool, &key);
    attach([NSAutoreleasePool new], &key); /* abandoned, as after an exception */
    [pool drain];
    assert_int_equal(live(), 0);

    NSAutoreleasePool *next = [NSAutoreleasePool new];
    assert_ptr_equal(next, pool);
    assert_null(objc_getAssociatedObject(next, &key));
    assert_releases_at_dealloc(next);
}

TEST(an_object_outside_foundation_is_disposed_of_by_hand)
{
    id owner = class_createInstance([NSObject class], 0);
    attach(owner, &key);
    assoc_objc_dispose(owner);
    assert_int_equal(live(), 0);
    object_dispose(owner);
}

int test_deallocation(void)
{
    const struct CMUnitTest tests[] = {
        IN_POOL(class_clusters_release_their_values),
        IN_POOL(proxies_release_their_values),
        IN_POOL(an_owner_that_skips_super_dealloc_releases_its_values),
        IN_POOL(a_zombie_releases_its_values),
        IN_POOL(a_class_keeps_its_values_apart_from_its_instances),
        IN_POOL(an_owner_may_change_class),
        IN_POOL(an_owner_may_be_observed),
        IN_POOL(dealloc_may_get_and_set),
        IN_POOL(what_a_dying_value_attaches_goes_too),
        IN_POOL(a_recycled_pool_starts_clean),
        IN_POOL(an_object_outside_foundation_is_disposed_of_by_hand),
    };
    return cmocka_run_group_tests_name("deallocation", tests, NULL, NULL);
}
