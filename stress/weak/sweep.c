#include "sweep.h"

#include "trial.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    FIRST_RUN = 16,
    FAVOUR = 64, /* a scenario that has served before runs this many times as long as another */
};

static enum order as_written(const struct sweep *sweep, unsigned site)
{
    enum order written = RELAXED;
    for (unsigned i = 0; i < scenario_count && written == RELAXED; i++)
        written = sweep->orders[i][site];
    return written;
}

static enum weakening mildest_for(enum order written)
{
    return written == SEQ_CST ? WITHOUT_SEQ_CST : TO_RELAXED;
}

/* Completes the witness if one of the trial's executions fails with the weakening. It must pass
 * without. */
static bool notice(struct trial trial, struct witness *witness)
{
    trial.weakenings.of[witness->site] = witness->weakening;
    uint64_t failed = trial_run(trial)->failed;
    if (!failed)
        return false;
    trial_require((struct trial){trial.scenario, .first = failed, .count = 1}, "--as-written");
    witness->scenario = trial.scenario;
    witness->execution = failed;
    return true;
}

/* Tries the executions that failed for the site `of`. */
static bool replay(const struct witnesses *hints, unsigned of, struct witness *witness)
{
    for (const struct witness *hint = hints->each; hint < hints->each + hints->count; hint++)
        if (hint->site == of &&
            notice((struct trial){hint->scenario, .first = hint->execution, .count = 1}, witness))
            return true;
    return false;
}

static const struct scenario *favourite(const struct witnesses *hints, const struct witness *wanted)
{
    const struct scenario *best = NULL;
    for (const struct witness *hint = hints->each; hint < hints->each + hints->count; hint++)
        if (hint->site == wanted->site && (!best || hint->weakening == wanted->weakening))
            best = hint->scenario;
    return best;
}

/* Takes turns among the scenarios that reach the site, in ever longer runs. */
static bool search(struct sweep *sweep, struct witness *witness)
{
    const struct scenario *favoured = favourite(&sweep->hints, witness);
    if (!favoured)
        favoured = favourite(&sweep->found, witness);
    uint64_t done[MAX_SCENARIOS] = {0}, spent = 0;
    unsigned start = favoured ? (unsigned)(favoured - scenarios) : 0;
    for (uint64_t run = FIRST_RUN; spent < sweep->budget; run += run / 2)
        for (unsigned turn = 0; turn < scenario_count && spent < sweep->budget; turn++) {
            unsigned i = (start + turn) % scenario_count;
            if (sweep->orders[i][witness->site] == RELAXED)
                continue;
            struct trial trial = {&scenarios[i], .first = done[i] + 1, .count = run};
            trial.count *= trial.scenario == favoured ? FAVOUR : 1;
            if (notice(trial, witness))
                return true;
            done[i] += trial.count;
            spent += trial.count;
        }
    return false;
}

/* A renaming changes no execution, so a renamed site finds its own among the hints of sites that
 * have gone. */
static bool find_witness(struct sweep *sweep, unsigned site, enum weakening weakening)
{
    struct witness witness = {.site = site, .weakening = weakening};
    if (as_written(sweep, site) == RELAXED)
        return false;
    if (!replay(&sweep->hints, site, &witness) && !replay(&sweep->hints, site_count(), &witness)) {
        sweep->searches++;
        if (!replay(&sweep->found, site, &witness) && !search(sweep, &witness))
            return false;
    }
    sweep->found.each[sweep->found.count++] = witness;
    printf("%s fails %-18s at %6" PRIu64 "  %s\n", weakening_name(weakening),
           witness.scenario->name, witness.execution, site_name(site));
    return true;
}

/* Returns the boldest weakening, beyond `excused`, that nothing notices; or else `excused`. */
static enum weakening unnoticed(struct sweep *sweep, unsigned site, enum weakening excused)
{
    enum weakening mildest = mildest_for(as_written(sweep, site));
    for (enum weakening each = TO_RELAXED; each >= mildest && each > excused; each--)
        if (!find_witness(sweep, site, each))
            return each;
    return excused;
}

static void advise(const struct sweep *sweep, unsigned number, enum weakening weakening)
{
    const struct site *site = site_numbered(number);
    printf("src/%s:%u: no scenario %s %s\n"
           "  Add one that does, or weaken the order, or wrap it in %s_WOULD_DO.\n",
           site->file, site->line,
           as_written(sweep, number) == RELAXED ? "reaches"
           : weakening == TO_RELAXED            ? "needs any order of"
                                                : "needs seq_cst of",
           site_name(number), weakening == TO_RELAXED ? "RELAXED" : "ACQ_REL");
}

bool sweep_confirm(struct sweep *sweep)
{
    unsigned needs[TO_RELAXED + 1] = {0}, argued = 0, unexplained = 0;
    for (unsigned site = 0; site < site_count(); site++) {
        enum weakening excused = site_excused(site_numbered(site));
        bool by_argument = site_numbered(site)->mark == BY_ARGUMENT;
        argued += by_argument;
        enum weakening harmless = by_argument ? AS_WRITTEN : unnoticed(sweep, site, excused);
        needs[harmless]++;
        if (harmless != excused) {
            advise(sweep, site, harmless);
            unexplained++;
        }
    }
    printf("%u sites: %u need their order as written, %u acquire or release, %u none\n"
           "needs that rest on argument alone: %u\n"
           "%u of %u weakenings are noticed\n",
           site_count(), needs[AS_WRITTEN], needs[WITHOUT_SEQ_CST], needs[TO_RELAXED], argued,
           sweep->found.count, sweep->found.count + unexplained);
    return unexplained == 0;
}

void sweep_suggest(struct sweep *sweep, unsigned site)
{
    enum weakening harmless = unnoticed(sweep, site, AS_WRITTEN);
    if (harmless != AS_WRITTEN)
        advise(sweep, site, harmless);
}
