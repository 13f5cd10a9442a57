/* O1 to O3: nil copies, forbidden classes and other misuse, the first notice, and the hook. */
#include "support.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char key, other_key;

@interface CopiesToNil : NSObject <NSCopying>
@end
@implementation CopiesToNil
- (id)copyWithZone:(NSZone *)zone
{
    (void)zone;
    return nil;
}
@end

@interface Sealed : NSObject
@end
@implementation Sealed
@end

@interface SealedChild : Sealed
@end
@implementation SealedChild
@end

@interface Noting : NSObject {
@public
    int notices;
    id seen;
}
@end
@implementation Noting
- (void)_noteAssociatedObjects
{
    notices++;
    seen = objc_getAssociatedObject(self, &key);
}
@end

/* Returns 0 in a child whose standard error goes to `log`. */
static pid_t fork_into(FILE *log)
{
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(fileno(log), STDERR_FILENO);
    }
    return child;
}

static void assert_aborted(pid_t child, FILE *log, NSString *expected)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    char message[256] = "";
    assert_int_equal(fseek(log, 0, SEEK_SET), 0);
    assert_non_null(fgets(message, sizeof message, log));
    fclose(log);
    if (!strstr(message, [expected UTF8String]))
        fail_msg("expected \"%s\" in: %s", [expected UTF8String], message);
}

#define assert_aborts(expected, ...)                                                               \
    do {                                                                                           \
        FILE *log = tmpfile();                                                                     \
        pid_t child = fork_into(log);                                                              \
        if (child == 0) {                                                                          \
            __VA_ARGS__;                                                                           \
            _exit(0);                                                                              \
        }                                                                                          \
        assert_aborted(child, log, expected);                                                      \
    } while (0)

TEST(a_nil_copy_clears_the_key)
{
    id owner = [[NSObject new] autorelease];
    attach(owner, &key);
    objc_setAssociatedObject(owner, &key, [[CopiesToNil new] autorelease], OBJC_ASSOCIATION_COPY);
    assert_null(objc_getAssociatedObject(owner, &key));
    assert_int_equal(live(), 0);
}

TEST(a_forbidden_class_and_its_subclasses_abort)
{
    id parent = [[Sealed new] autorelease], heir = [[SealedChild new] autorelease];
    attach(heir, &key);
    assoc_objc_forbid_class([Sealed class]);
    NSString *names_parent = [NSString stringWithFormat:@"%p of class Sealed,", parent];
    NSString *names_heir = [NSString stringWithFormat:@"%p of class SealedChild,", heir];
    assert_aborts(names_parent, attach(parent, &key));
    assert_aborts(names_heir, objc_setAssociatedObject(heir, &key, nil, OBJC_ASSOCIATION_ASSIGN));

    assert_non_null(objc_getAssociatedObject(heir, &key));
    assert_releases_at_dealloc([NSObject new]);
    attach([Sealed class], &key); /* a class is not an instance of itself */
    objc_removeAssociatedObjects([Sealed class]);
}

TEST(misuse_aborts_with_a_message)
{
    objc_hook_setAssociatedObject old;
    assert_aborts(@"of class Nil", attach(nil, &key));
    assert_aborts(@"with policy 02:", objc_setAssociatedObject(@"owner", &key, @"value", 2));
    assert_aborts(@"assoc_objc_forbid_class", assoc_objc_forbid_class(Nil));
    assert_aborts(@"is NULL", objc_setHook_setAssociatedObject(NULL, &old));
    assert_aborts(@"is NULL", objc_setHook_setAssociatedObject(objc_setAssociatedObject, NULL));
}

TEST(an_owner_is_told_of_its_first_association_only)
{
    Noting *owner = [[Noting new] autorelease];
    objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_RETAIN);
    assert_int_equal(owner->notices, 0);
    attach(owner, &key);
    assert_non_null(owner->seen);
    attach(owner, &key);
    attach(owner, &other_key);
    assert_int_equal(owner->notices, 1);
}

static objc_hook_setAssociatedObject after_counting, after_redirecting;
static long sets_counted;
static const void *last_key;
static BOOL stop_setting;

static void count(id object, const void *hooked_key, id value, objc_AssociationPolicy policy)
{
    __atomic_fetch_add(&sets_counted, 1, __ATOMIC_RELAXED);
    last_key = hooked_key;
    after_counting(object, hooked_key, value, policy);
}

static void redirect(id object, const void *hooked_key, id value, objc_AssociationPolicy policy)
{
    after_redirecting(object, hooked_key == &key ? &other_key : hooked_key, value, policy);
}

static void *keep_setting(void *owner)
{
    while (!__atomic_load_n(&stop_setting, __ATOMIC_RELAXED))
        attach(owner, NULL);
    return NULL;
}

TEST(hooks_chain_and_may_be_installed_while_another_thread_sets)
{
    id owner = [[NSObject new] autorelease];
    pthread_t setter;
    assert_int_equal(pthread_create(&setter, NULL, keep_setting, owner), 0);
    while (!objc_getAssociatedObject(owner, NULL))
        sched_yield();
    objc_setHook_setAssociatedObject(count, &after_counting);
    objc_setHook_setAssociatedObject(redirect, &after_redirecting);
    while (__atomic_load_n(&sets_counted, __ATOMIC_RELAXED) < 1000)
        sched_yield();
    __atomic_store_n(&stop_setting, YES, __ATOMIC_RELAXED);
    assert_int_equal(pthread_join(setter, NULL), 0);

    sets_counted = 0;
    attach(owner, &key);
    assert_null(objc_getAssociatedObject(owner, &key));
    assert_non_null(objc_getAssociatedObject(owner, &other_key));
    objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_ASSIGN);
    assert_int_equal(sets_counted, 2);

    objc_setAssociatedObject(owner, @selector(hooked), @"value", OBJC_ASSOCIATION_ASSIGN);
    assert_ptr_equal(last_key, assoc_objc_selector_key(@selector(hooked)));
    assert_non_null(objc_getAssociatedObject(owner, @selector(hooked)));
}

int test_extensions(void)
{
    const struct CMUnitTest tests[] = {
        IN_POOL(a_nil_copy_clears_the_key),
        IN_POOL(a_forbidden_class_and_its_subclasses_abort),
        IN_POOL(misuse_aborts_with_a_message),
        IN_POOL(an_owner_is_told_of_its_first_association_only),
        IN_POOL(hooks_chain_and_may_be_installed_while_another_thread_sets),
    };
    return cmocka_run_group_tests_name("extensions", tests, NULL, NULL);
}
