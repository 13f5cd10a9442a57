/* What lives and what dies, first on one thread. Then threads use the table while others collect
 * garbage, collect the store, run finalizers and fork. */
#include "../require.h"
#include "ephemerons.h"

#include <gc/gc_mark.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

/* The collector is conservative, so a stale word may keep a few STRAYS of MANY dead objects. */
enum { MANY = 1000, STRAYS = 10, FORKS = 10, COLLECTIONS = 100 };

typedef struct node {
    struct node *link;
    size_t number;
} node;

static node *volatile roots[MANY];
static GC_hidden_pointer watched[MANY]; /* the collector zeroes each when its object dies */
static void *name;                      /* a key that stays alive */

static node *node_new(node *link, size_t number)
{
    node *self = owner_new(sizeof *self);
    require(self, "there is memory");
    *self = (node){link, number};
    return self;
}

/* Gives the owner a value that points back at it, and has its number. */
static node *attach(node *owner, const void *key)
{
    node *value = node_new(owner, owner->number);
    require_ok(ephemeron_set(owner, key, value));
    return value;
}

static bool is_attached(const node *owner, const void *key)
{
    const node *value = ephemeron_get(owner, key);
    return value && value->link == owner && value->number == owner->number;
}

static void watch(size_t i, node *value)
{
    GC_unregister_disappearing_link((void **)&watched[i]); /* from a stray */
    watched[i] = GC_HIDE_POINTER(value);
    GC_general_register_disappearing_link((void **)&watched[i], value);
}

static size_t count_survivors(void)
{
    GC_gcollect();
    size_t count = 0;
    for (size_t i = 0; i < MANY; i++)
        count += watched[i] != 0;
    return count;
}

static void drop_roots(void)
{
    for (size_t i = 0; i < MANY; i++)
        roots[i] = NULL;
}

static void values_live_as_long_as_their_owners(void)
{
    for (size_t i = 0; i < MANY; i++) {
        roots[i] = node_new(NULL, i);
        watch(i, attach(attach(roots[i], name), name));
    }
    require(count_survivors() == MANY, "an owner keeps its value, and that value's value");
    drop_roots();
    require(count_survivors() <= STRAYS, "a value that points at its owner dies with it");
    require(count_associations(ephemerons) / 2 <= STRAYS, "a dead owner's entries go");
}

static void entries_go_with_their_keys(void)
{
    node *owner = node_new(NULL, 1);
    size_t before = count_associations(ephemerons);
    for (size_t i = 0; i < MANY; i++) {
        roots[i] = node_new(NULL, i);
        watch(i, attach(owner, roots[i]));
    }
    require(count_survivors() == MANY, "an entry with a live key stays");
    drop_roots();
    GC_gcollect();
    require(count_associations(ephemerons) <= before + STRAYS, "a dead key's entry goes");
    require(count_survivors() <= STRAYS, "its value goes in the next collection");
    for (size_t i = 0; i < MANY; i++)
        require(!ephemeron_get(owner, node_new(NULL, i)), "a new key inherits nothing");

    require(ephemeron_set(owner, "static", owner) == ASSOC_INVALID, "a static key is refused");
    require(ephemeron_set(name, name, owner) == ASSOC_INVALID, "so is an owner of another kind");
}

/* The linker sends each get here, so that a collection can strike at the worst moment: inside the
 * call, once the library has disguised the owner. */
static bool strike;
void *__real_assoc_get(assoc_store *store, const void *owner, const void *key);
void *__wrap_assoc_get(assoc_store *store, const void *owner, const void *key)
{
    volatile GC_hidden_pointer disguised = GC_HIDE_POINTER(owner);
    if (strike)
        GC_gcollect();
    return __real_assoc_get(store, GC_REVEAL_POINTER(disguised), key);
}

static void a_get_may_be_its_owners_last_use(void)
{
    for (size_t i = 0; i <= STRAYS; i++)
        attach(roots[i] = node_new(NULL, i), name);
    strike = true;
    for (size_t i = 0; i <= STRAYS; i++) {
        const node *owner = roots[i];
        roots[i] = NULL;
        require(ephemeron_get(owner, name), "an owner lives to the end of a get");
    }
    strike = false;
}

static size_t values_found, values_lost;

static void look_for_the_value(void *owner, void *unused)
{
    (void)unused;
    size_t i = ((node *)owner)->number;
    const node *value = ephemeron_get(owner, name);
    ++*(watched[i] && value && value->number == i ? &values_found : &values_lost);
}

/* The collector scans such an object conservatively, whatever its kind. A long link is zeroed only
 * when not even a finalizer can reach its target. */
static void a_finalizer_that_ignores_self_finds_its_values(void)
{
    for (size_t i = 0; i < MANY; i++) {
        node *owner = node_new(NULL, i), *value = node_new(NULL, i);
        owner->link = owner;
        require_ok(ephemeron_set(owner, name, value));
        GC_unregister_disappearing_link((void **)&watched[i]);
        watched[i] = GC_HIDE_POINTER(value);
        GC_register_long_link((void **)&watched[i], value);
        GC_register_finalizer_ignore_self(owner, look_for_the_value, NULL, NULL, NULL);
    }
    GC_gcollect();
    GC_invoke_finalizers();
    require(values_lost == 0 && values_found >= MANY - STRAYS, "each finalizer finds its value");
    for (size_t i = 0; i < MANY; i++)
        GC_unregister_long_link((void **)&watched[i]);
}

/* One owner's values are pushed all at once, and these are more than the mark stack holds. The
 * collector recovers by scanning marked objects again, the small ones conservatively. */
static void values_survive_an_overflow_of_the_mark_stack(void)
{
    enum { WIDE = 50000 };
    GC_disable(); /* a collection on the way would enlarge the stack */
    node *root = node_new(NULL, 0);
    void **keys = GC_MALLOC(WIDE * sizeof(void *));
    require(keys, "there is memory");
    for (size_t i = 0; i < WIDE; i++) {
        keys[i] = GC_MALLOC_ATOMIC(1);
        attach(attach(root, keys[i]), name);
    }
    GC_enable();
    GC_gcollect();
    for (size_t i = 0; i < WIDE; i++) {
        void *value = GC_base(ephemeron_get(ephemeron_get(root, keys[i]), name));
        require(value && GC_is_marked(value), "a small owner's value survives an overflow");
        require_ok(ephemeron_set(root, keys[i], NULL));
    }
}

static atomic_bool finished;
static atomic_size_t finalized;

static void finalize(void *owner, void *unused)
{
    (void)unused;
    require(is_attached(owner, name), "a finalizer finds its object's values");
    attach(owner, name);
    finalized++;
}

static void use_a_new_owner(size_t number)
{
    node *owner = node_new(NULL, number);
    require(!ephemeron_get(owner, name), "a new owner inherits nothing");
    attach(owner, name);
    if (number % 16 == 0)
        GC_register_finalizer_no_order(owner, finalize, NULL, NULL, NULL);
    require(is_attached(owner, name), "a new value is not collected");
}

static void *work(void *shared)
{
    for (size_t number = 0; !finished; number++) {
        use_a_new_owner(number);
        attach(shared, name);
        require(is_attached(shared, name), "a value that is being replaced is not collected");
    }
    return NULL;
}

static void *collect_once(void *unused)
{
    GC_gcollect();
    GC_invoke_finalizers();
    return unused;
}

/* Each time on a new thread, whose first call on the store is then under the collector's lock. */
static void *collect_garbage(void *unused)
{
    for (pthread_t thread; !finished; usleep(1000)) {
        require(pthread_create(&thread, NULL, collect_once, NULL) == 0, "a thread starts");
        pthread_join(thread, NULL);
    }
    return unused;
}

static void *collect_the_store(void *unused)
{
    for (; !finished; usleep(1000))
        assoc_collect(ephemerons);
    return unused;
}

static void collect_in_a_child(node *shared)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(30); /* it must not outlive a parent that has been timed out */
        use_a_new_owner(1);
        GC_gcollect();
        _exit(!is_attached(shared, name));
    }
    int status = -1;
    require(child > 0 && waitpid(child, &status, 0) == child, "a child runs");
    require(status == 0, "a forked child can use the table and collect");
}

static void everything_at_once(void)
{
    node *shared = node_new(NULL, 1);
    attach(shared, name);
    void *(*const jobs[])(void *) = {work, work, collect_garbage, collect_the_store};
    enum { JOBS = sizeof jobs / sizeof *jobs };
    pthread_t threads[JOBS];
    for (size_t i = 0; i < JOBS; i++)
        require(pthread_create(&threads[i], NULL, jobs[i], shared) == 0, "a thread starts");
    for (size_t i = 0; i < FORKS || GC_get_gc_no() < COLLECTIONS || finalized < MANY; i++)
        collect_in_a_child(shared);
    finished = true;
    for (size_t i = 0; i < JOBS; i++)
        pthread_join(threads[i], NULL);
}

int main(void)
{
    GC_set_java_finalization(1); /* an unordered finalizer's object keeps what it reaches */
    GC_set_finalize_on_demand(1);
    require_ok(ephemerons_start());
    name = GC_MALLOC_ATOMIC(1);

    values_live_as_long_as_their_owners();
    entries_go_with_their_keys();
    a_get_may_be_its_owners_last_use();
    a_finalizer_that_ignores_self_finds_its_values();
    values_survive_an_overflow_of_the_mark_stack();
    everything_at_once();
    printf("%zu collections, %zu finalizers\n", (size_t)GC_get_gc_no(), (size_t)finalized);
    return 0;
}
