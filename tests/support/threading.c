#include "threading.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { STACK_BYTES = 1 << 20, MAX_REPEATERS = 8 };

struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    void (*work)(size_t index);
    size_t index;
};

static void *run_action(void *work)
{
    ((action *)work)();
    return NULL;
}

pthread_t start_thread(action *work)
{
    pthread_t thread;
    require(!pthread_create(&thread, NULL, run_action, (void *)work));
    return thread;
}

void *join_thread(pthread_t thread)
{
    void *result;
    require(!pthread_join(thread, &result));
    return result;
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    pthread_barrier_wait(worker->start);
    worker->work(worker->index);
    return NULL;
}

void on_threads(size_t count, void (*work)(size_t index))
{
    struct worker *workers = calloc(count, sizeof *workers);
    pthread_barrier_t start;
    pthread_attr_t attributes;
    require(workers && !pthread_barrier_init(&start, NULL, count));
    require(!pthread_attr_init(&attributes) &&
            !pthread_attr_setstacksize(&attributes, STACK_BYTES));
    for (size_t i = 0; i < count; i++) {
        workers[i] = (struct worker){.start = &start, .work = work, .index = i};
        require(!pthread_create(&workers[i].thread, &attributes, run_worker, &workers[i]));
    }
    for (size_t i = 0; i < count; i++)
        join_thread(workers[i].thread);
    pthread_attr_destroy(&attributes);
    pthread_barrier_destroy(&start);
    free(workers);
}

static pthread_t repeaters[MAX_REPEATERS];
static size_t repeater_count;
static atomic_bool stopping;

static void *repeat(void *work)
{
    while (!stopping)
        run_action(work);
    return NULL;
}

pthread_t start_repeating(action *work)
{
    require(repeater_count < MAX_REPEATERS);
    require(!pthread_create(&repeaters[repeater_count], NULL, repeat, (void *)work));
    return repeaters[repeater_count++];
}

void stop_repeating(void)
{
    stopping = true;
    while (repeater_count)
        join_thread(repeaters[--repeater_count]);
    stopping = false;
}

void in_child(action *work)
{
    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        /* A child that hangs must not outlive the test's time-out. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        work();
        _exit(0);
    }
    require_success_of(child);
}

void require_success_of(pid_t child)
{
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}
