/* Selectors as keys, and the header's macros. */
#include "support.h"

#include <sys/mman.h>

#ifdef __GNUSTEP_RUNTIME__
#define sel_registerTypedName sel_registerTypedName_np
#endif

/* Helpers like those that many categories have: a selector loses its type on the way in. */
static id get(id owner, const void *key)
{
    return objc_getAssociatedObject(owner, key);
}

static void set(id owner, const void *key, id value)
{
    objc_setAssociatedObject(owner, key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

@interface NSObject (Nickname)
@property(nonatomic, copy) NSString *nickname;
@property(nonatomic, retain) id badge;
@end

@implementation NSObject (Nickname)
- (NSString *)nickname
{
    return objc_getAssociatedObject(self, _cmd);
}

- (void)setNickname:(NSString *)nickname
{
    objc_setAssociatedObject(self, @selector(nickname), nickname, OBJC_ASSOCIATION_COPY_NONATOMIC);
}

- (id)badge
{
    return get(self, _cmd);
}

- (void)setBadge:(id)badge
{
    set(self, @selector(badge), badge);
}
@end

TEST(the_classic_category_property_works)
{
    NSObject *owner = [[NSObject new] autorelease];
    NSMutableString *text = [NSMutableString stringWithString:@"first"];
    owner.nickname = text;
    [text setString:@"second"];
    assert_true([owner.nickname isEqual:@"first"]);
    assert_true([[owner valueForKey:@"nickname"] isEqual:@"first"]);
    assert_true([[owner performSelector:NSSelectorFromString(@"nickname")] isEqual:@"first"]);
    owner.nickname = nil;
    assert_null(owner.nickname);
}

TEST(a_selector_key_is_its_name)
{
    SEL untyped = sel_registerName("colour"), typed = sel_registerTypedName("colour", "@@:");
    assert_true(untyped != typed);
    id owner = [[NSObject new] autorelease];
    objc_setAssociatedObject(owner, untyped, @"red", OBJC_ASSOCIATION_ASSIGN);
    assert_non_null(objc_getAssociatedObject(owner, typed));
    assert_non_null(objc_getAssociatedObject(owner, @selector(colour)));
    assert_non_null(objc_getAssociatedObject(owner, assoc_objc_selector_key(typed)));
    assert_null(objc_getAssociatedObject(owner, @selector(colour:)));
    void *const *number_of_name = (void *const *)typed;
    assert_null(objc_getAssociatedObject(owner, *number_of_name));
    assert_null(assoc_objc_selector_key(NULL));
    assert_null(objc_getAssociatedObject(owner, (SEL)NULL));
}

TEST(a_property_works_through_helpers_that_never_see_a_selector)
{
    NSObject *owner = [[NSObject new] autorelease];
    owner.badge = @"gold";
    assert_true([owner.badge isEqual:@"gold"]);
    assert_true([[owner valueForKey:@"badge"] isEqual:@"gold"]);
    owner.badge = nil;
    assert_null(owner.badge);
}

TEST(an_address_is_one_key_whichever_type_comes_first)
{
    SEL typed_first[] = { @selector(typedFirst), NSSelectorFromString(@"madeTypedFirst") };
    SEL plain_first[] = { @selector(plainFirst), NSSelectorFromString(@"madePlainFirst") };
    id owner = [[NSObject new] autorelease], a = @"a", b = @"b";
    for (int s = 0; s < 2; s++) {
        objc_setAssociatedObject(owner, typed_first[s], a, OBJC_ASSOCIATION_RETAIN);
        assert_ptr_equal(get(owner, typed_first[s]), a);
        set(owner, typed_first[s], nil);
        assert_null(objc_getAssociatedObject(owner, typed_first[s]));

        attach(owner, plain_first[s]);
        id first = get(owner, plain_first[s]);
        assert_non_null(first);
        assert_ptr_equal(objc_getAssociatedObject(owner, plain_first[s]), first);
        objc_setAssociatedObject(owner, plain_first[s], b, OBJC_ASSOCIATION_RETAIN);
        assert_ptr_equal(get(owner, plain_first[s]), b);
        assert_ptr_equal(get(owner, assoc_objc_selector_key(plain_first[s])), b);
        objc_setAssociatedObject(owner, plain_first[s], nil, OBJC_ASSOCIATION_RETAIN);
        assert_null(get(owner, plain_first[s]));
    }
}

/* Enough of them that some share a slot of the cache. */
TEST(data_that_looks_like_a_selector_is_not_one)
{
    static struct {
        const void *name, *types;
    } copies[2000] = {{.name = copies}};
    SEL original = @selector(original);
    id owner = [[NSObject new] autorelease];
    for (size_t c = 0; c < sizeof copies / sizeof *copies; c++) {
        memcpy(&copies[c], (const void *)original, sizeof *copies);
        assert_null(get(owner, &copies[c]));
        attach(owner, &copies[c]);
    }
    assert_int_equal(live(), sizeof copies / sizeof *copies);
    assert_null(objc_getAssociatedObject(owner, original));
}

/* The filter repeats every 16 MiB, so each of these keys shares its byte with the selector. */
TEST(a_key_beside_a_selector_or_far_from_it_is_not_that_selector)
{
    SEL selectors[] = { @selector(neighbour), NSSelectorFromString(@"madeNeighbour") };
    uintptr_t offsets[] = {1, sizeof(void *), 1 << 24, (uintptr_t)1 << 31};
    id owner = [[NSObject new] autorelease];
    for (int s = 0; s < 2; s++) {
        objc_setAssociatedObject(owner, selectors[s], @"named", OBJC_ASSOCIATION_ASSIGN);
        for (size_t o = 0; o < sizeof offsets / sizeof *offsets; o++) {
            const void *key = (const void *)((uintptr_t)selectors[s] + offsets[o]);
            assert_null(get(owner, key));
            attach(owner, key);
            assert_true([get(owner, key) isKindOfClass:[Tracked class]]);
        }
        assert_true([get(owner, selectors[s]) isEqual:@"named"]);
    }
}

TEST(each_of_many_selectors_made_at_run_time_is_its_name)
{
    id owner = [[NSObject new] autorelease];
    for (int n = 0; n < 3000; n++) {
        const char *name = [[NSString stringWithFormat:@"made%d", n] UTF8String];
        SEL untyped = sel_registerName(name), typed = sel_registerTypedName(name, "@@:");
        assert_null(objc_getAssociatedObject(owner, typed));
        attach(owner, typed);
        assert_non_null(objc_getAssociatedObject(owner, untyped));
        assert_ptr_equal(get(owner, untyped), get(owner, typed));
    }
    assert_int_equal(live(), 3000);
}

TEST(a_key_is_not_dereferenced)
{
    void *unreadable = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    id owner = [[NSObject new] autorelease];
    attach(owner, unreadable);
    assert_int_equal(munmap(unreadable, 1), 0);
    assert_non_null(get(owner, unreadable));
}

TEST(any_other_pointer_is_a_key_as_it_stands)
{
    id owner = [[NSObject new] autorelease];
    NSString *string = @"key";
    const void *keys[] = {NULL, (void *)1, (void *)-1, string, owner, [NSObject class]};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
        attach(owner, keys[k]);
    assert_int_equal(live(), sizeof keys / sizeof *keys);
    assert_ptr_equal(objc_getAssociatedObject(owner, 0), objc_getAssociatedObject(owner, keys[0]));
    assert_ptr_equal(objc_getAssociatedObject(owner, string),
                     (objc_getAssociatedObject)(owner, keys[3]));
    assert_ptr_equal(objc_getAssociatedObject(owner, [NSObject class]),
                     (objc_getAssociatedObject)(owner, keys[5]));
}

TEST(the_macros_evaluate_a_key_once_and_allow_commas_in_a_value)
{
    id owner = [[NSObject new] autorelease];
    SEL selectors[] = { @selector(first), @selector(first) }, *next = selectors;
    objc_setAssociatedObject(owner, *next++, [NSArray arrayWithObjects:@"a", @"b", nil],
                             OBJC_ASSOCIATION_RETAIN);
    NSArray *array = objc_getAssociatedObject(owner, *next++);
    assert_int_equal([array count], 2);
    assert_int_equal(next - selectors, 2);
}

int test_keys(void)
{
    const struct CMUnitTest tests[] = {
        IN_POOL(the_classic_category_property_works),
        IN_POOL(a_selector_key_is_its_name),
        IN_POOL(a_property_works_through_helpers_that_never_see_a_selector),
        IN_POOL(an_address_is_one_key_whichever_type_comes_first),
        IN_POOL(data_that_looks_like_a_selector_is_not_one),
        IN_POOL(a_key_beside_a_selector_or_far_from_it_is_not_that_selector),
        IN_POOL(each_of_many_selectors_made_at_run_time_is_its_name),
        IN_POOL(a_key_is_not_dereferenced),
        IN_POOL(any_other_pointer_is_a_key_as_it_stands),
        IN_POOL(the_macros_evaluate_a_key_once_and_allow_commas_in_a_value),
    };
    return cmocka_run_group_tests_name("keys", tests, NULL, NULL);
}
