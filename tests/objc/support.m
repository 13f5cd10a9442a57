#include "support.h"

static long live_count;

@implementation Tracked
- (id)init
{
    self = [super init];
    intact = YES;
    __atomic_fetch_add(&live_count, 1, __ATOMIC_RELAXED);
    return self;
}

- (id)copyWithZone:(NSZone *)zone
{
    return [[Tracked allocWithZone:zone] init];
}

- (void)dealloc
{
    intact = NO;
    __atomic_fetch_sub(&live_count, 1, __ATOMIC_RELAXED);
    [super dealloc];
}
@end

long live(void)
{
    return __atomic_load_n(&live_count, __ATOMIC_RELAXED);
}

void attach(id owner, const void *key)
{
    id value = [Tracked new];
    objc_setAssociatedObject(owner, key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [value release];
}

void assert_releases_at_dealloc(NS_CONSUMED id owner)
{
    if (ON_LIBOBJC2 && (uintptr_t)owner % sizeof(id) != 0)
        return; /* a tagged pointer never dies */
    long before = live();
    attach(owner, NULL);
    assert_int_equal(live(), before + 1);
    [owner release];
    assert_int_equal(live(), before);
}

int open_pool(void **state)
{
    live_count = 0;
    *state = [NSAutoreleasePool new];
    return 0;
}

int close_pool_and_check_for_leaks(void **state)
{
    [(NSAutoreleasePool *)*state drain];
    assert_int_equal(live(), 0);
    return 0;
}

int main(void)
{
    int failed = test_policies();
    failed += test_keys();
    failed += test_deallocation();
    failed += test_exceptions();
    failed += test_threads();
    failed += test_cxx();
    failed += test_extensions(); /* last: its hooks and forbidden classes are for good */
    return failed != 0;
}
