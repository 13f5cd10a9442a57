/* The reaper on one thread. A race is made by doing the rival's work inside a callback. */
#include "host.h"

#include <dirent.h>

enum { SLACK = 8192, MANY = 30000 };

static void *kept[MANY];

static void keep_owners(size_t count)
{
    for (size_t i = 0; i < count; i++)
        kept[i] = owner_new();
}

static void release_kept(size_t count)
{
    for (size_t i = 0; i < count; i++)
        object_release(kept[i]);
}

TEST(P1_a_known_owner_costs_no_callback)
{
    make_dead_owners(100);
    keep_owners(1);
    size_t before = calls_of(WEAK_REF) + calls_of(EXPIRED) + calls_of(WEAK_UNREF);
    for (size_t i = 0; i < MANY; i++)
        require(assoc_reaper_add(reaper, kept[0]) == ASSOC_OK);
    require(calls_of(WEAK_REF) + calls_of(EXPIRED) + calls_of(WEAK_UNREF) == before);
    release_kept(1);
}

static void add_first(void)
{
    during(WEAK_REF, NULL);
    attach(kept[0], object_new());
}

TEST(P1_an_add_that_loses_gives_its_reference_back_and_disposes_of_nothing)
{
    kept[0] = object_new();
    during(WEAK_REF, add_first);
    require(assoc_reaper_add(reaper, kept[0]) == ASSOC_OK);
    require(weak_refs() == 1 && assoc_get(store, kept[0], NULL));
    release_kept(1);
    require(assoc_reaper_run(reaper) == 1);
}

TEST(P1_an_owner_with_no_reference_is_not_added)
{
    kept[0] = object_new();
    refuse_weak_refs(true);
    require(assoc_reaper_add(reaper, kept[0]) == ASSOC_NO_MEMORY);
    refuse_weak_refs(false);
    require(assoc_reaper_add(reaper, kept[0]) == ASSOC_OK && weak_refs() == 1);
    release_kept(1);
}

static void require_refused(assoc_store *served, const assoc_reaper_config *config)
{
    assoc_reaper *made = reaper;
    require(assoc_reaper_create(served, config, &made) == ASSOC_INVALID && !made);
}

TEST(P1_bad_arguments_are_refused)
{
    assoc_reaper_config bad[] = {reaper_config, reaper_config, reaper_config, reaper_config};
    bad[0].size--;
    bad[1].weak_ref = NULL;
    bad[2].expired = NULL;
    bad[3].weak_unref = NULL;
    for (size_t i = 0; i < COUNT(bad); i++)
        require_refused(store, &bad[i]);
    require_refused(NULL, &reaper_config);
    require_refused(store, NULL);
    require(assoc_reaper_create(store, &reaper_config, NULL) == ASSOC_INVALID);
    require(assoc_reaper_add(NULL, kept) == ASSOC_INVALID);
    require(assoc_reaper_add(reaper, NULL) == ASSOC_INVALID);
    require(assoc_reaper_run(NULL) == 0);
    assoc_reaper_destroy(NULL);
}

TEST(P1_a_later_config_is_accepted_if_it_asks_for_nothing_new)
{
    struct {
        assoc_reaper_config config;
        size_t unknown;
    } later = {reaper_config, 1};
    later.config.size = sizeof later;
    require_refused(store, &later.config);
    later.unknown = 0;
    assoc_reaper_destroy(reaper);
    require(assoc_reaper_create(store, &later.config, &reaper) == ASSOC_OK);
}

TEST(P2_the_store_shows_no_trace_of_the_reaper)
{
    kept[0] = object_new();
    require(assoc_reaper_add(reaper, kept[0]) == ASSOC_OK);
    assoc_stats stats = {.size = sizeof stats};
    require(assoc_get_stats(store, &stats) == ASSOC_OK && stats.associations == 0);
    assoc_dispose(store, kept[0]);
    attach(kept[0], object_new());
    release_kept(1);
    require(assoc_reaper_run(reaper) == 1 && live_objects() == 0);
}

static enum callback overtaken_in;
static size_t reaped_by_rival;

static void overtake(void)
{
    during(overtaken_in, NULL);
    reaped_by_rival = assoc_reaper_run(reaper);
    require(weak_refs() == 1);
    keep_owners(2); /* which would take the dead owner's address, if it were free */
}

TEST(P2_an_address_stays_reserved_until_the_slower_of_two_reapers_is_done)
{
    static const enum callback places[] = {EXPIRED, RELEASE};
    for (size_t i = 0; i < COUNT(places); i++) {
        make_dead_owners(1);
        during(overtaken_in = places[i], overtake);
        size_t reaped = assoc_reaper_run(reaper);
        require(reaped + reaped_by_rival == 1 && weak_refs() == 2);
        require(assoc_get(store, kept[0], NULL) && assoc_get(store, kept[1], NULL));
        release_kept(2);
        require(assoc_reaper_run(reaper) == 2);
    }
}

/* Makes owners that die at once, and returns the most that waited during the second half. */
static size_t churn(size_t count, size_t live)
{
    size_t most = 0, at_start = calls_of(EXPIRED), present = weak_refs();
    for (size_t i = 0; i < count; i++) {
        size_t before = calls_of(EXPIRED);
        make_dead_owners(1);
        require(calls_of(EXPIRED) - before <= SLACK);
        if (i > count / 2 && weak_refs() - live > most)
            most = weak_refs() - live;
    }
    require(calls_of(EXPIRED) - at_start <= 5 * count + present);
    return most;
}

TEST(P3_adds_keep_the_dead_few_at_a_small_cost)
{
    require(churn(MANY, 0) <= SLACK);
    keep_owners(MANY);
    require(churn(2 * (size_t)MANY, MANY) <= MANY + SLACK);
    for (size_t i = 0; i < MANY; i++)
        require(assoc_get(store, kept[i], NULL));
    release_kept(MANY);
    require(churn(2 * (size_t)MANY, 0) <= SLACK);
}

static size_t depth;

/* Adds owners that have no value, so that their reaping adds no more. */
static void add_heirs(void)
{
    require(++depth == 1);
    for (int i = 0; i < 10; i++) {
        void *heir = object_new();
        require(assoc_reaper_add(reaper, heir) == ASSOC_OK);
        object_release(heir);
    }
    depth--;
}

TEST(P3_adds_from_callbacks_neither_nest_nor_outrun_the_reaping)
{
    during(RELEASE, add_heirs);
    for (size_t i = 0; i < MANY; i++) {
        make_dead_owners(1);
        require(weak_refs() <= 3 * (size_t)SLACK); /* the heirs come in bursts */
    }
}

static void add_a_crowd(void)
{
    during(RELEASE, NULL);
    for (size_t i = 0; i < 5 * (size_t)MANY; i++) {
        void *owner = object_new();
        require(assoc_reaper_add(reaper, owner) == ASSOC_OK);
        object_release(owner);
    }
}

TEST(P3_an_add_stops_short_in_a_part_that_has_outgrown_its_round)
{
    during(RELEASE, add_a_crowd);
    require(churn(4 * (size_t)MANY, 0) <= SLACK);
}

static size_t count_threads(void)
{
    size_t count = 0;
    DIR *tasks = opendir("/proc/self/task");
    require(tasks);
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

TEST(P3_a_manual_store_still_gets_no_thread)
{
    close_host();
    size_t before = count_threads();
    open_host(ASSOC_MANUAL_COLLECT);
    keep_owners(MANY);
    require(count_threads() <= before);
    release_kept(MANY);
    require(assoc_reaper_run(reaper) == MANY);
    require(count_threads() <= before);
}

TEST(P4_run_reaps_the_dead_and_only_those)
{
    keep_owners(50);
    make_dead_owners(70);
    require(assoc_reaper_run(reaper) == 70);
    require(assoc_reaper_run(reaper) == 0);
    require(weak_refs() == 50 && live_objects() == 100);
    release_kept(50);
}

/* Links the kept objects, visiting them by a stride, and drops the head. */
static void drop_a_chain(size_t length, size_t stride)
{
    for (size_t i = 0; i < length; i++)
        kept[i] = object_new();
    for (size_t i = 0, at = 0; i < length; i++, at = (at + stride) % length)
        attach(kept[at], at + 1 < length ? kept[at + 1] : object_new());
    release_kept(1);
}

TEST(P4_a_chain_goes_whole)
{
    drop_a_chain(500, 137);
    require(assoc_reaper_run(reaper) == 500 && live_objects() == 0);
}

TEST(P4_a_chain_that_was_built_from_either_end_goes_in_linear_time)
{
    for (size_t stride = 1; stride < MANY; stride += MANY - 2) {
        drop_a_chain(MANY, stride);
        size_t before = calls_of(EXPIRED);
        require(assoc_reaper_run(reaper) == MANY && live_objects() == 0);
        require(calls_of(EXPIRED) - before < 20 * (size_t)MANY);
    }
}

static size_t latecomers;

static void attach_again(void)
{
    if (latecomers > 0) {
        latecomers--;
        attach(kept[latecomers % 50], object_new());
    }
}

TEST(P4_destroy_disposes_of_the_living_and_of_what_callbacks_add)
{
    keep_owners(50);
    make_dead_owners(50);
    latecomers = 500;
    during(RELEASE, attach_again);
    during(WEAK_UNREF, attach_again);
    assoc_reaper_destroy(reaper);
    reaper = NULL;
    require(latecomers == 0 && weak_refs() == 0 && live_objects() == 50);
    release_kept(50);
}
