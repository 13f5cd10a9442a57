#include "search.h"

#include "run.h"

#include <dice.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

static unsigned lowest(unsigned threads)
{
    return (unsigned)__builtin_ctz(threads);
}

static unsigned without_preempting(const struct choice *choice)
{
    return choice->current != NOBODY ? choice->current : lowest(choice->runnable);
}

/* Exhaustive search and replay: follow a path as far as it is fixed, then do not preempt. */
static struct {
    struct fork {
        uint8_t chosen, untried;
    } forks[MAX_CHOICES];
    size_t fixed, length;
    unsigned preemptions_left;
} path;

static unsigned follow_path(const struct choice *choice)
{
    struct fork *fork = &path.forks[choice->index];
    path.length = choice->index + 1;
    if (choice->index >= path.fixed) {
        fork->chosen = (uint8_t)without_preempting(choice);
        bool may_switch = choice->current == NOBODY || path.preemptions_left;
        fork->untried = may_switch ? (uint8_t)(choice->runnable & ~(1U << fork->chosen)) : 0;
    } else if (!(choice->runnable >> fork->chosen & 1)) {
        errx(2, "the schedule does not fit: T%u cannot take step %zu", fork->chosen, choice->index);
    } else if (choice->current != NOBODY && choice->current != fork->chosen) {
        path.preemptions_left--;
    }
    return fork->chosen;
}

void search_exhaustively(unsigned preemptions)
{
    for (path.fixed = 0;;) {
        path.preemptions_left = preemptions;
        run_schedule(follow_path);
        for (path.fixed = path.length; !path.forks[path.fixed - 1].untried;)
            if (!--path.fixed)
                return;
        struct fork *fork = &path.forks[path.fixed - 1];
        fork->chosen = (uint8_t)lowest(fork->untried);
        fork->untried &= fork->untried - 1;
    }
}

void search_replay(const char *text)
{
    for (path.fixed = 0; *text; text += *text == ' ') {
        char *end = NULL;
        bool valid = *text >= '0' && *text < '0' + ACTORS && text[1] == 'x';
        unsigned long count = valid ? strtoul(text + 2, &end, 10) : 0;
        if (!count || count > MAX_CHOICES - path.fixed)
            errx(2, "schedule: expected THREADxSTEPS at \"%s\"", text);
        while (count--)
            path.forks[path.fixed++].chosen = (uint8_t)(*text - '0');
        text = end;
    }
    run_schedule(follow_path);
}

static struct {
    unsigned odds_at_write, odds; /* against a switch: next to a write, and elsewhere */
    unsigned writes;              /* a bit for each thread whose last step was one */
    unsigned victim, victim_steps;
    bool stalled;
} dice;

static void load_dice(void)
{
    dice.writes = 0;
    dice.odds = 2U << roll(6);
    dice.odds_at_write = 1U << roll(5);
}

static unsigned roll_dice(const struct choice *choice)
{
    unsigned odds = dice.writes >> choice->current & 1 || choice->step != STEP_OTHER
                        ? dice.odds_at_write
                        : dice.odds;
    dice.writes = (dice.writes & ~(1U << choice->current)) | (unsigned)(choice->step != STEP_OTHER)
                                                                 << choice->current;
    if (choice->runnable >> choice->current & 1 && roll(odds))
        return choice->current;
    unsigned threads = choice->runnable;
    for (unsigned skip = roll((unsigned)__builtin_popcount(threads)); skip; skip--)
        threads &= threads - 1;
    return lowest(threads);
}

void search_randomly(unsigned count)
{
    while (count--) {
        load_dice();
        run_schedule(roll_dice);
    }
}

static struct {
    uint8_t best[MAX_CHOICES], trial[MAX_CHOICES];
    size_t best_length, kept, length; /* a length counts the choices until a thread finishes */
    unsigned everyone;
} breed;

static unsigned vary_best(const struct choice *choice)
{
    if (!choice->index)
        breed.everyone = choice->runnable;
    unsigned chosen = choice->index < breed.kept ? breed.best[choice->index] : roll_dice(choice);
    if (choice->runnable == breed.everyone && breed.length == choice->index)
        breed.trial[breed.length++] = (uint8_t)chosen;
    return chosen;
}

void search_livelock(void)
{
    enum { TRIALS = 400, LONGEST_REDO = 256 };
    breed.best_length = 0;
    /* Counts trials in a row that gain nothing. A long schedule is suspect, and earns more. */
    for (size_t trials = 0; trials < TRIALS + breed.best_length * breed.best_length / LONGEST_REDO;
         trials++) {
        size_t redone = roll(LONGEST_REDO);
        breed.kept = breed.best_length > redone ? breed.best_length - redone : 0;
        breed.length = 0;
        load_dice();
        dice.odds_at_write = 1;
        run_schedule(vary_best);
        if (breed.length > breed.best_length) {
            memcpy(breed.best, breed.trial, breed.length);
            breed.best_length = breed.length;
            trials = 0;
        }
    }
}

/* The victim goes on only when no other can: they have finished, or wait as M3 and C6 allow. */
static unsigned stall_victim(const struct choice *choice)
{
    struct choice others = *choice;
    others.runnable &= ~(1U << dice.victim);
    if (others.runnable == choice->runnable)
        return roll_dice(choice);
    if (!dice.victim_steps && others.runnable) {
        dice.stalled = true;
        return roll_dice(&others);
    }
    dice.victim_steps -= dice.victim_steps != 0;
    return dice.victim;
}

void search_stalls(unsigned thread_count)
{
    for (dice.victim = 0; dice.victim < thread_count; dice.victim++) {
        dice.stalled = true;
        for (unsigned steps = 1; dice.stalled; steps++) {
            load_dice();
            dice.victim_steps = steps;
            dice.stalled = false;
            run_schedule(stall_victim);
        }
    }
}

static struct {
    enum step counted; /* this kind of step, and the stronger ones */
    bool after;        /* a turn ends after its last counted step, not before it */
    unsigned lengths[2], left;
} turns;

static unsigned take_turns(const struct choice *choice)
{
    if (choice->current != NOBODY && turns.left) {
        turns.left -= choice->step >= turns.counted;
        if (turns.left || turns.after)
            return choice->current;
    }
    if (!choice->index)
        return lowest(choice->runnable);
    unsigned later = choice->runnable >> (choice->current + 1) << (choice->current + 1);
    unsigned next = lowest(later ? later : choice->runnable);
    turns.left = turns.lengths[next % 2];
    return next;
}

void search_lockstep(void)
{
    enum { LONGEST_TURN = 3, HEAD_STARTS = 4 };
    for (turns.counted = STEP_OTHER; turns.counted <= STEP_CAS; turns.counted++) {
        for (unsigned i = 0; i < 2 * LONGEST_TURN * LONGEST_TURN * HEAD_STARTS; i++) {
            turns.after = i % 2;
            turns.lengths[0] = 1 + i / 2 % LONGEST_TURN;
            turns.lengths[1] = 1 + i / 2 / LONGEST_TURN % LONGEST_TURN;
            turns.left = 1 + i / 2 / LONGEST_TURN / LONGEST_TURN;
            run_schedule(take_turns);
        }
    }
}
