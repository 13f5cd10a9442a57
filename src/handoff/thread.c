#include "handoff/thread.h"

#include "handoff/hazard.h"
#include "memory/os.h"

#include <pthread.h>
#include <sys/mman.h>

_Thread_local struct thread *assoc_own_thread;
atomic_word assoc_lanes[ASSOC_LANES];

static atomic_word created;
static pthread_key_t exit_hook;

/* Pairs with the CAS in create(). Relaxed, a thread could be seen before its fields. */
static struct thread *follow(atomic_word *link)
{
    return (struct thread *)load_acquire(link);
}

/* The bits of its number lead each newcomer down its lane. That keeps the trees balanced, and lets
 * the number find it again. */
static struct thread *create(void)
{
    struct thread *fresh =
        mmap(NULL, sizeof *fresh, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fresh == MAP_FAILED)
        return NULL;
    uintptr_t number = RELAXED_WOULD_DO(fetch_add(&created, 1));
    fresh->log.stamp = LINE_BUSY | number * LINE_LOG;
    fresh->lane = (uintptr_t)1 << LANE_SHIFT << number % ASSOC_LANES;
    store_relaxed(&fresh->taken, true);
    for (size_t kind = 0; kind < STORE_KINDS; kind++)
        hazard_init(&fresh->hazards[kind]);

    atomic_word *link = &assoc_lanes[number % ASSOC_LANES];
    /* Others look for it only after some later step of its owner's. */
    for (uintptr_t way = number / ASSOC_LANES;
         load_relaxed(link) || !ACQ_REL_WOULD_DO(cas(link, 0, (uintptr_t)fresh)); way /= 2) {
        fresh->parent = follow(link);
        link = &fresh->parent->children[way % 2];
    }
    return fresh;
}

struct log *assoc_thread_log(uintptr_t control)
{
    uintptr_t stamp = control - control % LINE_LOG, number = (stamp - LINE_BUSY) / LINE_LOG;
    struct thread *node = follow(&assoc_lanes[number % ASSOC_LANES]);
    for (uintptr_t way = number / ASSOC_LANES; node->log.stamp != stamp; way /= 2)
        node = follow(&node->children[way % 2]);
    return &node->log;
}

/* Takes one that no thread has, from exactly `depth` below the link. */
static struct thread *take_below(atomic_word *link, unsigned depth)
{
    struct thread *node = follow(link);
    if (!node)
        return NULL;
    if (depth == 0)
        return load_relaxed(&node->taken) || ACQ_REL_WOULD_DO(exchange(&node->taken, true)) ? NULL
                                                                                            : node;
    struct thread *found = take_below(&node->children[0], depth - 1);
    return found ? found : take_below(&node->children[1], depth - 1);
}

/* Nearest the roots first, where writers reach them soonest and the lanes fill evenly. */
static struct thread *take(void)
{
    for (unsigned depth = 0; (load_relaxed(&created) / ASSOC_LANES + 1) << 1 >> depth; depth++) {
        for (size_t lane = 0; lane < ASSOC_LANES; lane++) {
            struct thread *found = take_below(&assoc_lanes[lane], depth);
            if (found)
                return found;
        }
    }
    return create();
}

bool assoc_thread_adopt(struct thread **own)
{
    KEEP_ERRNO;
    /* Set again by a call from a thread-exit destructor, which earns another round of those. */
    return pthread_setspecific(exit_hook, &exit_hook) == 0 && (*own = take());
}

static void on_thread_exit(void *unused)
{
    (void)unused;
    for (struct thread *each; (each = assoc_own_thread);) {
        assoc_own_thread = each->deeper;
        each->deeper = NULL;
        assoc_hazards_rest(each);
        store_release(&each->taken, false);
    }
}

bool assoc_threads_start(void)
{
    return pthread_key_create(&exit_hook, on_thread_exit) == 0;
}

static void each_below(atomic_word *links, size_t count, void (*function)(struct thread *))
{
    for (size_t i = 0; i < count; i++) {
        struct thread *node = follow(&links[i]);
        if (node) {
            function(node);
            each_below(node->children, 2, function);
        }
    }
}

void assoc_threads_each(void (*function)(struct thread *))
{
    each_below(assoc_lanes, ASSOC_LANES, function);
}
