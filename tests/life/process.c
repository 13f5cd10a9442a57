#include "scenario.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>

static size_t threads_at_rest;

size_t thread_count(void)
{
    DIR *tasks = opendir("/proc/self/task");
    require(tasks);
    size_t count = 0;
    for (const struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* This counts the thread that TSan starts along with the program's first, but not that one. */
static void count_other_threads(void)
{
    threads_at_rest = thread_count() - 1;
}

void note_rest(void)
{
    on_another_thread(count_other_threads);
    WAIT_UNTIL(is_at_rest());
}

size_t threads_beyond_rest(void)
{
    return thread_count() - threads_at_rest;
}

bool is_at_rest(void)
{
    return threads_beyond_rest() == 0;
}

bool signal_is_blocked(int signal)
{
    sigset_t blocked;
    require(!pthread_sigmask(SIG_BLOCK, NULL, &blocked));
    return sigismember(&blocked, signal);
}

long sleeps(void)
{
    struct rusage usage;
    require(!getrusage(RUSAGE_THREAD, &usage));
    return usage.ru_nvcsw;
}
