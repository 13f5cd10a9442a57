/* Races libassoc-objc against libobjc2's own associated objects, in one process.
 *
 * Both are called through pointers, and each has its own root class, so that neither pays for the
 * other's hook. They take short turns on one core, timed by the thread's CPU clock. */
#include "root.h"

#include <assoc/objc.h>
#include <dlfcn.h>
#include <err.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 201, STEPS = 16384, MANY = 16384, KEYS = 8, POOL = 256, CONTENDERS = 2 };

static struct contender {
    objc_hook_setAssociatedObject set;
    id (*get)(id object, const void *key);
    Class cls;
    id owners[MANY], crowded[ROUNDS]; /* with one key each, and with all the keys */
    double bytes;
} contenders[CONTENDERS];

static void *keys[KEYS];
static id values[2];
/* Each round has another "one owner", so that no lucky or unlucky place in a table decides. */
static int round_now;

/* An odd stride visits every owner, and not in the order of their addresses. */
static id owner_at(struct contender *contender, size_t owners, size_t step)
{
    return contender->owners[((step * 7919 & (owners - 1)) + round_now) % MANY];
}

static void get(struct contender *contender, size_t owners, const void *key)
{
    for (size_t step = 0; step < STEPS;) {
        @autoreleasepool {
            do
                contender->get(owner_at(contender, owners, step), key);
            while (++step % POOL);
        }
    }
}

static void set(struct contender *contender, size_t owners, objc_AssociationPolicy policy)
{
    for (size_t step = 0; step < STEPS; step++)
        contender->set(owner_at(contender, owners, step), keys, values[step & 1], policy);
}

static void get_one(struct contender *contender)
{
    get(contender, 1, keys);
}

static void get_many(struct contender *contender)
{
    get(contender, MANY, keys);
}

static void miss(struct contender *contender)
{
    get(contender, 1, &keys[1]);
}

static void get_crowded(struct contender *contender)
{
    for (size_t step = 0; step < STEPS;) {
        @autoreleasepool {
            do
                contender->get(contender->crowded[round_now], &keys[step % KEYS]);
            while (++step % POOL);
        }
    }
}

static void set_atomic(struct contender *contender)
{
    set(contender, 1, OBJC_ASSOCIATION_RETAIN);
}

static void set_nonatomic(struct contender *contender)
{
    set(contender, 1, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

static void set_many(struct contender *contender)
{
    set(contender, MANY, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

enum { LIVES = STEPS / 16 };

static void live_as_owner(struct contender *contender)
{
    for (int life = 0; life < LIVES; life++) {
        id owner = [contender->cls new];
        contender->set(owner, keys, values[0], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        objc_release(owner);
    }
}

static void live_alone(struct contender *contender)
{
    for (int life = 0; life < STEPS; life++)
        objc_release([contender->cls new]);
}

static const struct {
    const char *name;
    void (*run)(struct contender *contender);
    int steps;
} workloads[] = {
    {"get, one owner", get_one, STEPS},
    {"get, one owner of 8 keys", get_crowded, STEPS},
    {"get, 16,384 owners", get_many, STEPS},
    {"get of an absent key", miss, STEPS},
    {"atomic set, one owner", set_atomic, STEPS},
    {"nonatomic set, one owner", set_nonatomic, STEPS},
    {"nonatomic set, 16,384 owners", set_many, STEPS},
    {"new, first set and dealloc", live_as_owner, LIVES},
    {"new and dealloc, with no set", live_alone, STEPS},
};

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples)
{
    qsort(samples, ROUNDS, sizeof *samples, compare);
    return samples[ROUNDS / 2];
}

static double heap_bytes(void)
{
    usleep(500000); /* for outgrown tables to be freed */
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* The runtime builds a hidden class's dispatch table at its first message, so each owner gets one.
 */
static void prepare(struct contender *contender, void *library, const char *name)
{
    contender->set = dlsym(library, "objc_setAssociatedObject");
    contender->get = dlsym(library, "objc_getAssociatedObject");
    contender->cls = new_root_class(name);
    for (int i = 0; i < MANY; i++)
        contender->owners[i] = [contender->cls new];
    double before = heap_bytes();
    for (int i = 0; i < MANY; i++) {
        contender->set(contender->owners[i], keys, values[0], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        objc_release([contender->owners[i] copy]);
    }
    contender->bytes = (heap_bytes() - before) / MANY;
    for (int round = 0; round < ROUNDS; round++) {
        id owner = contender->crowded[round] = [contender->cls new];
        for (int k = 0; k < KEYS; k++)
            contender->set(owner, &keys[k], values[0], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        errx(2, "unexpected argument '%s': there are no options", argv[1]);
    cpu_set_t core = {0};
    CPU_SET(sched_getcpu(), &core);
    if (sched_setaffinity(0, sizeof core, &core) != 0)
        err(1, "sched_setaffinity");
    void *runtime = dlopen(LIBOBJC2_LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    if (!runtime)
        errx(1, "%s is not the runtime in use", LIBOBJC2_LIBRARY);
    values[0] = [Root new], values[1] = [Root new];
    prepare(&contenders[0], runtime, "Theirs");
    prepare(&contenders[1], RTLD_DEFAULT, "Ours");
    if (contenders[0].set == contenders[1].set)
        errx(1, "libassoc-objc is not loaded");

    puts("| | libobjc2 | libassoc-objc | speed-up |\n|---|--:|--:|--:|");
    for (size_t w = 0; w < sizeof workloads / sizeof *workloads; w++) {
        double times[CONTENDERS][ROUNDS], ratios[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            round_now = round;
            for (int turn = 0; turn < CONTENDERS; turn++) {
                int c = (round + turn) % CONTENDERS;
                double start = nanoseconds();
                workloads[w].run(&contenders[c]);
                times[c][round] = (nanoseconds() - start) / workloads[w].steps;
            }
            ratios[round] = times[0][round] / times[1][round];
        }
        printf("| %s | %.1f ns | %.1f ns | %.2f |\n", workloads[w].name, median(times[0]),
               median(times[1]), median(ratios));
    }
    printf("| bytes an owner | %.0f | %.0f | |\n", contenders[0].bytes, contenders[1].bytes);
    return 0;
}
