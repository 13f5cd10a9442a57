#include "trial.h"

#include "host.h"

#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct findings *findings; /* shared with the trial's process */
static struct trial running;
static struct script script;

/* An execution counts as failed until it has passed, so one that crashes is named too. */
static void set_up(void)
{
    findings->failed++;
    host_set_up(running.scenario->script ? &script : NULL, running.trace);
}

static _Noreturn void run_here(void)
{
    static const struct machine_program program = {set_up, host_run_thread, host_tear_down};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sites_weaken(&running.weakenings);
    if (running.scenario->script)
        script_parse(&script, RELACY, "%s", running.scenario->script);
    if (running.scenario->slow)
        sites_slow_down(running.scenario->slow);
    sites_note_orders(findings->orders);
    uint64_t last = running.first + running.count - 1;
    exit(machine_run(&program, running.first, last, running.trace) ? EXIT_SUCCESS : EXIT_FAILURE);
}

const struct findings *trial_run(struct trial trial)
{
    if (!findings)
        findings =
            mmap(NULL, sizeof *findings, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (findings == MAP_FAILED)
        err(2, "mmap");
    *findings = (struct findings){.failed = trial.first - 1};
    running = trial;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        run_here();
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        err(2, "cannot run a trial");
    if (status == 0)
        findings->failed = 0;
    else if (findings->failed < trial.first)
        errx(2, "a trial ended before its first execution");
    else if (WIFSIGNALED(status) && trial.trace)
        printf("the execution died: %s\n", strsignal(WTERMSIG(status)));
    return findings;
}

const struct findings *trial_require(struct trial trial, const char *options)
{
    uint64_t failed = trial_run(trial)->failed;
    if (!failed)
        return findings;
    trial_run((struct trial){trial.scenario, failed, 1, trial.weakenings, .trace = true});
    fflush(stdout);
    errx(1, "failed; to replay: assoc-weak %s --scenario '%s' --from %" PRIu64 " --executions 1",
         options, trial.scenario->name, failed);
}
