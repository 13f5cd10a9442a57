/* Threads share one window. Each keeps replacing its title and its weakly held delegate while the
 * others read both. At the end every object must have died. */
#include "../require.h"
#include "runtime.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>

enum { THREADS = 4, ROUNDS = 10000, FREEZES = 50 };

static char title_key, delegate_key, window_key; /* only their addresses matter */

typedef struct label {
    object base;
    bool alive;
} label;

static void label_finalize(object *self)
{
    ((label *)self)->alive = false;
}

static object *label_new(void)
{
    label *self = object_new(sizeof *self, label_finalize);
    self->alive = true;
    return &self->base;
}

static void replace_title(object *window)
{
    object *title = label_new();
    require_ok(assoc_set(associations, window, &title_key, title, ASSOC_RETAIN));
    object_release(title);
}

/* Under ASSOC_RETAIN the getter's result lasts until the pool is popped. */
static void read_title(object *window)
{
    size_t pool = pool_push();
    const label *title = assoc_get(associations, window, &title_key);
    replace_title(window);
    require(title && title->alive, "a title outlives its replacement");
    pool_pop(pool);
}

/* The delegate owns the window, so a strong association back to it would be a cycle. */
static object *attach_delegate(object *window)
{
    object *delegate = label_new();
    require_ok(assoc_set(associations, delegate, &window_key, window, ASSOC_RETAIN));
    require_ok(assoc_set(associations, window, &delegate_key, delegate, ASSOC_WEAK));
    return delegate;
}

static void *work(void *window)
{
    for (int round = 0; round < ROUNDS; round++) {
        read_title(window);
        object_release(attach_delegate(window));
        label *delegate = assoc_get_retained(associations, window, &delegate_key);
        if (delegate) { /* another thread's, caught before its death */
            require(delegate->alive, "a weak get never returns a dead object");
            object_release(&delegate->base);
        }
    }
    return NULL;
}

/* The getter autoreleases a weak value too. */
static bool has_delegate(object *window)
{
    size_t pool = pool_push();
    bool found = assoc_get(associations, window, &delegate_key);
    pool_pop(pool);
    return found;
}

static sem_t frozen, thawed;
static atomic_size_t reads;
static atomic_bool finished;

static void freeze(int signal)
{
    (void)signal;
    sem_post(&frozen);
    sem_wait(&thawed);
}

static void *keep_reading(void *window)
{
    for (; !finished; reads++) {
        object *delegate = assoc_get_retained(associations, window, &delegate_key);
        require(delegate, "a weak association finds a live target");
        object_release(delegate);
    }
    return NULL;
}

/* A signal stops one reader wherever it is. If it could hold a lock there, this would hang. */
static void read_past_a_frozen_reader(object *window)
{
    sem_init(&frozen, 0, 0);
    sem_init(&thawed, 0, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = freeze}, NULL);
    pthread_t reader;
    require(pthread_create(&reader, NULL, keep_reading, window) == 0, "a thread starts");
    for (int i = 0; i < FREEZES; i++) {
        for (size_t before = reads; reads == before;)
            sched_yield();
        pthread_kill(reader, SIGUSR1);
        sem_wait(&frozen);
        require(has_delegate(window), "no reader of a weak value blocks another");
        sem_post(&thawed);
    }
    finished = true;
    pthread_join(reader, NULL);
}

int main(void)
{
    require_ok(runtime_start());
    object *window = object_new(sizeof *window, NULL);
    replace_title(window);

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, work, window) == 0, "a thread starts");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    object *delegate = attach_delegate(window);
    read_past_a_frozen_reader(window);
    object_release(delegate);
    require(!has_delegate(window), "a weak association forgets a dead target");

    object_release(window);
    require(runtime_allocated_objects() == 0, "associations and weak slots go with their owner");
    runtime_stop();
    printf("%d threads, %d rounds each: no object is left\n", THREADS, ROUNDS);
    return 0;
}
