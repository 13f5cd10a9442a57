/* A host that uses liburcu itself. */
#include "scenario.h"

#include <urcu/urcu-bp.h>

static void work_inside_a_section(void)
{
    urcu_bp_read_lock();
    exercise(1, 50);
    require(urcu_bp_read_ongoing());
    urcu_bp_read_unlock();
    require(!urcu_bp_read_ongoing());
}

SCENARIO_WITH(C4_a_host_has_sections_and_grace_periods_of_its_own, host_config())
{
    start_repeating(work_inside_a_section);
    for (enum callback callback = RETAIN; callback <= FORBIDS; callback++)
        during(callback, 100, urcu_bp_synchronize_rcu);
    churn(0);
    stop_repeating();
}

static void write_and_see_releases_at_once(void)
{
    churn(0);
    retire_a_table();
    require(references(A) == 1);
    require(stats_of(store).retired_bytes > 0);
}

SCENARIO_WITH(M1_a_stopped_reader_delays_tables_but_no_call_and_no_release, host_config())
{
    urcu_bp_read_lock();
    size_t before = allocated_bytes();
    on_another_thread(write_and_see_releases_at_once);
    require(stats_of(store).bytes == allocated_bytes() && allocated_bytes() > before);
    urcu_bp_read_unlock();
    WAIT_UNTIL(nothing_is_retired());
}

static void churn_and_reclaim(void)
{
    reclaim_unasked();
    close_store();
}

/* Whether its handlers run before the library's or after them is up to the host. */
static void fork_with_the_hosts_hooks(bool installed_first)
{
    require(assoc_host_runs_urcu_fork_hooks() == ASSOC_OK);
    if (!installed_first)
        open_store(host_config());
    require(
        !pthread_atfork(urcu_bp_before_fork, urcu_bp_after_fork_parent, urcu_bp_after_fork_child));
    if (installed_first)
        open_store(host_config());
    for (size_t i = 0; i < 10; i++) {
        retire_a_table();
        in_child(churn_and_reclaim);
    }
    close_store();
}

SCENARIO_OF(M4_a_host_installs_the_urcu_fork_hooks_before_its_first_store,
            fork_with_the_hosts_hooks(true))
SCENARIO_OF(M4_a_host_installs_the_urcu_fork_hooks_after_its_first_store,
            fork_with_the_hosts_hooks(false))

SCENARIO_WITH(M4_a_host_claims_the_urcu_fork_hooks_too_late, host_config())
{
    require(assoc_host_runs_urcu_fork_hooks() == ASSOC_CONFLICT);
    in_child(churn_and_reclaim);
}
