#include "roots.h"

#include "scheduler.h"
#include "trace.h"

#include <runtime/ledger.h>

/* Sets of the pool's addresses. Address 0 stands for every word that is not a value. */
__extension__ typedef unsigned __int128 value_set;
_Static_assert(REUSED_ADDRESSES <= 128, "a bit for each address");

static struct roots {
    value_set read[ACTORS], lost[ACTORS], offered, marked;
} roots;

static value_set only(uintptr_t word)
{
    return (value_set)1 << pool_address(word);
}

void roots_begin_race(void)
{
    roots = (struct roots){.offered = only(0)};
}

void roots_note_read(uintptr_t word)
{
    roots.read[scheduler_self()] |= only(word);
}

void roots_note_offered(const void *value)
{
    roots.offered |= only((uintptr_t)value);
}

void roots_mark(const void *value)
{
    roots.marked |= only((uintptr_t)value);
}

void roots_sweep(void)
{
    for (unsigned thread = 0; thread < MAX_THREADS; thread++)
        roots.lost[thread] |= ~(roots.marked | roots.read[thread]);
    roots.marked = 0;
}

void roots_check_result(const void *value)
{
    if (value && value_at(value)->weak_place)
        return; /* whether a weak entry's target lives is the host's affair */
    CHECK(!(only((uintptr_t)value) & roots.lost[scheduler_self()] & ~roots.offered),
          "X6: a call returns v%lu, which a collector would have swept", value_name(value));
}
