#include "report.h"

#include "host.h"
#include "run.h"
#include "trace.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { WATCHDOG_SECONDS = 5 };

void report_print(void)
{
    printf("Scenario: %s\nStart: %s\n", run_scenario()->text, run_start());
    trace_print();
    printf("Calls (T%d sets up and audits; v203 is the third value to live at address 3):\n", HOST);
    for (size_t i = 0; i < host_history.count; i++)
        history_print_call(&host_history.calls[i], stdout);
}

static void report(const char *complaint, const char *file, int line)
{
    (void)file, (void)line;
    report_print();
    printf("FAILED: %s\nReplay: %s --scenario '%s' --schedule '", complaint,
           program_invocation_name, run_scenario()->text);
    scheduler_print_schedule(stdout);
    puts("'");
    fflush(stdout);
    _exit(1);
}

static void on_signal(int signal)
{
    static unsigned long runs_seen;
    unsigned long runs = run_totals().scenarios + run_totals().schedules;
    CHECK(signal == SIGVTALRM, "%s", strsignal(signal));
    CHECK(runs != runs_seen, "a loop that takes no step never ends");
    runs_seen = runs;
}

void report_failures(void)
{
    static char stack[1 << 18];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGVTALRM};
    check_report = report;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaddset(&action.sa_mask, SIGVTALRM);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    struct timeval period = {.tv_sec = WATCHDOG_SECONDS};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}
