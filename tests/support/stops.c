/* Apart from threading.c, so that only a program that stops threads gets the handler. */
#include "threading.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>

static sem_t answered, restarted;
static size_t stopped;

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore))
        continue;
}

static void stand_still(int signal)
{
    (void)signal;
    int saved = errno;
    sem_post(&answered);
    await(&restarted);
    sem_post(&answered);
    errno = saved;
}

__attribute__((constructor)) static void install_the_handler(void)
{
    require(!sem_init(&answered, 0, 0) && !sem_init(&restarted, 0, 0));
    struct sigaction stop = {.sa_handler = stand_still, .sa_flags = SA_RESTART};
    require(!sigaction(SIGUSR1, &stop, NULL));
}

void stop_by_signal(pthread_t thread)
{
    require(!pthread_kill(thread, SIGUSR1));
    await(&answered);
    stopped++;
}

void restart_the_stopped(void)
{
    for (size_t i = 0; i < stopped; i++)
        sem_post(&restarted);
    for (; stopped; stopped--)
        await(&answered);
}
