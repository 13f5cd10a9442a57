/* Threads race through all that happens once in a process: the making of the stores, the hooks on a
 * root class and on pools, and the first use of each selector, as a SEL and as a plain address. */
#import <Foundation/Foundation.h>
#include <assoc/objc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#undef NDEBUG
#include <assert.h>

enum { PROCESSES = 40, THREADS = 4, KEYS = 6 };

static SEL keys[KEYS];
static int waiting = THREADS;

/* `value` has one reference, and must have one at the end. */
static void use_key(id value, SEL key, BOOL typed_first)
{
    const void *address = key;
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id owner = [NSObject new];
    if (typed_first)
        objc_setAssociatedObject(owner, key, value, OBJC_ASSOCIATION_RETAIN);
    else
        objc_setAssociatedObject(owner, address, value, OBJC_ASSOCIATION_RETAIN);
    assert(objc_getAssociatedObject(owner, address) == value);
    assert(objc_getAssociatedObject(owner, key) == value);

    objc_setAssociatedObject(owner, key, value, OBJC_ASSOCIATION_RETAIN);
    assert(objc_getAssociatedObject(owner, assoc_objc_selector_key(key)) == value);
    assert(objc_getAssociatedObject(owner, address) == value);
    objc_setAssociatedObject(owner, address, nil, OBJC_ASSOCIATION_RETAIN);
    assert(objc_getAssociatedObject(owner, key) == nil);

    objc_setAssociatedObject(owner, key, value, OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(pool, key, value, OBJC_ASSOCIATION_RETAIN);
    [owner release];
    [pool drain];
    assert([value retainCount] == 1);
}

static void *use_keys(void *unused)
{
    id value = [NSObject new];
    [[NSAutoreleasePool new] drain];
    int turn = __atomic_sub_fetch(&waiting, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&waiting, __ATOMIC_SEQ_CST))
        sched_yield();
    for (int k = 0; k < KEYS; k++)
        use_key(value, keys[k], (turn + k) % 2);
    [value release];
    return unused;
}

static void race(void)
{
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        assert(pthread_create(&threads[t], NULL, use_keys, NULL) == 0);
    for (int t = 0; t < THREADS; t++)
        assert(pthread_join(threads[t], NULL) == 0);
}

int main(void)
{
    SEL all[KEYS] = {
        @selector(a),
        @selector(b),
        @selector(c),
        @selector(d),
        sel_registerName("e"),
        sel_registerName("f")
    };
    memcpy((void *)keys, (void *)all, sizeof keys);
    [[NSAutoreleasePool new] drain];
    for (int p = 0; p < PROCESSES; p++) {
        if (fork() == 0) {
            race();
            _exit(0);
        }
        int status = 1;
        assert(wait(&status) > 0 && status == 0);
    }
    return 0;
}
