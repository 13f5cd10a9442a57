/* One thread forks while the others write and rebuild. Each child then uses all of the store. */
#include "scenarios.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORKER = 0, CHILD_STEPS = 300, HUNG_SECONDS = 200 };

/* What the vanished threads held may leak, so the child cannot balance the ledger. Every other
 * check holds, and the forker's own tide is whole. */
static void live_as_child(void)
{
    alarm(HUNG_SECONDS); /* so that a hung child is reported, and not left behind */
    for (unsigned step = 0; step < CHILD_STEPS; step++) {
        tide_step(FORKER);
        jostle();
        landmarks_check(step % LANDMARK_OBJECTS);
    }
    assoc_collect(store);
    assoc_store_destroy(store);
    _exit(0);
}

static void fork_step(unsigned worker)
{
    tide_step(worker);
    jostle();
    if (worker != FORKER)
        return;
    if (one_in(8))
        assoc_collect(store); /* the store may be manual */
    pid_t child = fork();
    CHECK(child >= 0, "cannot fork: %m");
    if (child == 0)
        live_as_child();
    int status;
    CHECK(waitpid(child, &status, 0) == child, "cannot wait for the child: %m");
    CHECK(status == 0, "M4: a child failed: %s",
          WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "see above");
}

void stress_fork(const struct options *options)
{
    if (STRESS_TSAN) {
        puts("skipped: ThreadSanitizer does not support a fork with threads running");
        return;
    }
    /* AddressSanitizer does not take its locks around a fork, so a child may hang in its malloc or
     * its pthread_create. Stay out of both. */
    host_open(STRESS_ASAN
                  ? (struct host_setup){.heap = lock_free_heap(), .flags = ASSOC_MANUAL_COLLECT}
                  : (struct host_setup){0});
    landmarks_place(options->threads);
    crew_repeat(options, fork_step);
    host_close();
    host_report();
}
