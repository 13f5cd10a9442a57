/* Forks in the middle of the first assoc_store_create, just before and just after it registers its
 * fork handlers. Each child starts the library again. This file needs only the library and
 * --wrap=pthread_atfork, so that it can run on each C library. */
#include <assoc/assoc.h>
#include <err.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void action(void);

static bool armed;
static int children;

static void create_and_destroy(void)
{
    assoc_store *store;
    if (assoc_store_create(&(assoc_config){.size = sizeof(assoc_config)}, &store) != ASSOC_OK)
        errx(1, "cannot create a store");
    assoc_store_destroy(store);
}

static void in_child(action *work)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        work();
        _exit(0);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        errx(1, "a child has failed or hung");
    children++;
}

static void create_and_fork(void)
{
    create_and_destroy();
    in_child(create_and_destroy);
}

static void *fork_now(void *unused)
{
    in_child(create_and_fork);
    return unused;
}

static void fork_on_another_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, fork_now, NULL) || pthread_join(thread, NULL))
        errx(1, "cannot run a thread");
}

int __real_pthread_atfork(action *before, action *in_parent, action *child);

int __wrap_pthread_atfork(action *before, action *in_parent, action *child)
{
    if (!armed)
        return __real_pthread_atfork(before, in_parent, child);
    armed = false;
    fork_on_another_thread();
    int result = __real_pthread_atfork(before, in_parent, child);
    fork_on_another_thread();
    return result;
}

int main(void)
{
    armed = true; /* not before: the library's constructor registers handlers too */
    create_and_destroy();
    return children != 2;
}
