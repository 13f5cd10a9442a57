#include "crew.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static _Thread_local void (*volatile on_interrupt)(void);
static _Thread_local timer_t timer;

static void on_signal(int signal)
{
    (void)signal;
    int saved = errno;
    on_interrupt();
    errno = saved;
}

__attribute__((constructor)) static void catch_signal(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
}

void interrupt_attach(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR1};
    event._sigev_un._tid = gettid();
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0, "no timer: %m");
}

void interrupt_detach(void)
{
    timer_delete(timer);
}

void interrupt_after(long nanoseconds, void (*handler)(void))
{
    on_interrupt = handler;
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = nanoseconds}, NULL);
}

void interrupt_defer(bool deferred)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    pthread_sigmask(deferred ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

void pause_for(double seconds)
{
    time_t whole = (time_t)seconds;
    struct timespec left = {whole, (long)((seconds - (double)whole) * 1e9)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
