/* The library's atomic accesses: where each stands in the source, and how to weaken one. */
#ifndef WEAK_SITES_H
#define WEAK_SITES_H

#include "machine.h"

#include <stddef.h>

enum { MAX_SITES = 256, SITE_NAME_CHARS = 128 };

enum weakening {
    AS_WRITTEN,
    WITHOUT_SEQ_CST, /* it still acquires and releases */
    TO_RELAXED,
    BY_ARGUMENT, /* only as a mark: its order is needed, though no scenario shows it */
};

struct site {
    const char *function, *access, *file; /* the file's path within src/ */
    unsigned line;
    enum weakening mark; /* what the macro around it calls harmless, with all that is milder */
    unsigned number;     /* the same in every source file that includes the site */
};

static inline enum weakening site_excused(const struct site *site)
{
    return site->mark == BY_ARGUMENT ? AS_WRITTEN : site->mark;
}

/* Numbers the sites. */
void sites_init(void);
unsigned site_count(void);
/* They are in order of file and line. */
const struct site *site_numbered(unsigned number);
/* "function: access(word)", with " #2" for the second such line of a function. */
const char *site_name(unsigned number);

/* These bracket an access, whose arguments may hold another. */
struct site *site_enter(struct site *site);
void site_leave(struct site *const *outer);

const char *weakening_name(enum weakening weakening);

struct weakenings {
    enum weakening of[MAX_SITES];
};

void sites_weaken(const struct weakenings *chosen);

/* Makes threads dawdle around each site whose name holds `text`. */
void sites_slow_down(const char *text);

/* From now on, each access notes its order as written in orders[its number]. */
void sites_note_orders(enum order *orders);

#endif
