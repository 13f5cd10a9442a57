/* Makes the calls whose instructions instructions.sh counts, on one owner, and prints the table
 * that it fills: each call of measure() stands for one "#". */
#include <assoc/objc.h>
#include <dlfcn.h>
#include <objc/message.h>
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 50000 }; /* the script divides by it */

struct calls {
    void (*set)(id object, const void *key, id value, objc_AssociationPolicy policy);
    id (*get)(id object, const void *key);
};

static id send(id receiver, const char *name)
{
    SEL selector = sel_registerName(name);
    return ((id(*)(id, SEL))objc_msg_lookup(receiver, selector))(receiver, selector);
}

#ifdef __GNUSTEP_RUNTIME__
#include <objc/objc-arc.h>
#define ROOT "Root"
#else
#define ROOT "NSObject"

static void *objc_autoreleasePoolPush(void)
{
    return send((id)objc_getClass("NSAutoreleasePool"), "new");
}

static void objc_autoreleasePoolPop(void *pool)
{
    send(pool, "drain");
}
#endif

static id values[2];

static void set(struct calls calls, id owner, const void *key)
{
    for (int step = 0; step < STEPS; step++)
        calls.set(owner, key, values[step & 1], OBJC_ASSOCIATION_RETAIN);
}

static void get(struct calls calls, id owner, const void *key)
{
    void *pool = objc_autoreleasePoolPush();
    for (int step = 0; step < STEPS; step++)
        calls.get(owner, key);
    objc_autoreleasePoolPop(pool);
}

typedef void workload(struct calls calls, id owner, const void *key);

static void measure(workload *run, struct calls calls, id owner, const void *key)
{
    run(calls, owner, key);
    printf(" # |");
}

static void print_row(const char *label, struct calls calls, const void *key)
{
    static __typeof__(measure) *volatile by_its_name = measure;
    id owner = send((id)objc_getClass(ROOT), "new");
    set(calls, owner, key);
    get(calls, owner, key);
    printf("| %s |", label);
    by_its_name(set, calls, owner, key);
    by_its_name(get, calls, owner, key);
    putchar('\n');
}

static void set_by_selector(id object, const void *key, id value, objc_AssociationPolicy policy)
{
    objc_setAssociatedObject(object, (SEL)key, value, policy);
}

static id get_by_selector(id object, const void *key)
{
    return objc_getAssociatedObject(object, (SEL)key);
}

static SEL mixed_selector(void)
{
    SEL selector = sel_registerName("mixed");
    objc_setAssociatedObject(values[0], (const void *)selector, values[1], OBJC_ASSOCIATION_ASSIGN);
    return selector;
}

static SEL late_selector(void)
{
    for (int n = 0; n < 10000; n++) {
        char name[16];
        snprintf(name, sizeof name, "early%d", n);
        objc_getAssociatedObject(values[0], sel_registerName(name));
    }
    return sel_registerName("late");
}

int main(void)
{
    static char key;
    struct calls plain = {objc_setAssociatedObject, objc_getAssociatedObject};
    struct calls typed = {set_by_selector, get_by_selector};
    for (int v = 0; v < 2; v++)
        values[v] = send((id)objc_getClass(ROOT), "new");
    puts("| key | set | get |\n|---|--:|--:|");
    print_row("a static variable", plain, &key);
    print_row("an address on the heap", plain, values[0]);
    print_row("`@selector()`", typed, @selector(compiled));
    print_row("`@selector()`, as a `const void *`", plain, @selector(converted));
    print_row("a selector made at run time", typed, sel_registerName("made"));
    print_row("the same, as a `const void *`", plain, sel_registerName("made"));
    print_row("one that was first set as a `const void *`", typed, mixed_selector());
    print_row("one that comes after 10,000 others", typed, late_selector());
#ifdef __GNUSTEP_RUNTIME__
    struct calls stock = {dlsym(dlopen(LIBOBJC2_LIBRARY, RTLD_NOW), "objc_setAssociatedObject"),
                          dlsym(dlopen(LIBOBJC2_LIBRARY, RTLD_NOW), "objc_getAssociatedObject")};
    print_row("any key, in libobjc2's own calls", stock, &key);
#endif
    return 0;
}
