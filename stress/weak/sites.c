#include "sites.h"

#include "memory.h"
#include "system.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <update.h>

extern struct site *__start_sites[], *__stop_sites[];

enum { DAWDLE_STEPS = 128 };

static unsigned count;
static struct site distinct[MAX_SITES];
static char names[MAX_SITES][SITE_NAME_CHARS];
static struct weakenings weakenings;
static bool slow[MAX_SITES];
static enum order *noted;
static struct site *current[MACHINE_ALL_THREADS];

static int compare_sites(const void *a, const void *b)
{
    const struct site *left = *(struct site *const *)a, *right = *(struct site *const *)b;
    int order = strcmp(left->file, right->file);
    if (!order)
        order = (int)left->line - (int)right->line;
    return order ? order : strcmp(left->access, right->access);
}

static const char *within_sources(const char *path)
{
    for (const char *found; (found = strstr(path, "src/"));)
        path = found + strlen("src/");
    return path;
}

void sites_init(void)
{
    size_t listed = (size_t)(__stop_sites - __start_sites);
    for (size_t i = 0; i < listed; i++)
        __start_sites[i]->file = within_sources(__start_sites[i]->file);
    qsort(__start_sites, listed, sizeof(struct site *), compare_sites);
    for (struct site **each = __start_sites; each < __stop_sites; each++) {
        struct site *site = *each;
        if (count > 0 && compare_sites(each, each - 1) == 0) {
            site->number = count - 1;
            continue;
        }
        if (count == MAX_SITES)
            errx(2, "more than %d sites", MAX_SITES);
        unsigned alike = 1;
        for (unsigned earlier = 0; earlier < count; earlier++)
            alike += !strcmp(distinct[earlier].function, site->function) &&
                     !strcmp(distinct[earlier].access, site->access);
        snprintf(names[count], SITE_NAME_CHARS, alike > 1 ? "%s: %s #%u" : "%s: %s", site->function,
                 site->access, alike);
        distinct[count] = *site;
        site->number = count++;
    }
}

unsigned site_count(void)
{
    return count;
}

const struct site *site_numbered(unsigned number)
{
    return &distinct[number];
}

const char *site_name(unsigned number)
{
    return names[number];
}

static void dawdle_at(const struct site *site)
{
    if (slow[site->number] && system_is_racing() && machine_random(2))
        for (unsigned steps = machine_random(DAWDLE_STEPS); steps > 0; steps--)
            scheduler_offer_switch();
}

struct site *site_enter(struct site *site)
{
    struct site **own = &current[scheduler_self()], *outer = *own;
    *own = site;
    dawdle_at(site);
    return outer;
}

void site_leave(struct site *const *outer)
{
    dawdle_at(current[scheduler_self()]);
    current[scheduler_self()] = *outer;
}

const char *weakening_name(enum weakening weakening)
{
    return weakening == TO_RELAXED ? "relaxed" : "acq_rel";
}

void sites_weaken(const struct weakenings *chosen)
{
    weakenings = *chosen;
}

void sites_slow_down(const char *text)
{
    for (unsigned number = 0; number < count; number++)
        slow[number] = strstr(names[number], text) != NULL;
}

void sites_note_orders(enum order *orders)
{
    noted = orders;
}

static const struct site *current_site(void)
{
    CHECK(current[scheduler_self()], "instrument.h does not know this kind of access");
    return current[scheduler_self()];
}

static enum order order_at(const struct site *site, enum atomic_op op, memory_order given)
{
    enum order written = given == memory_order_acquire   ? ACQUIRE
                         : given == memory_order_release ? RELEASE
                         : given == memory_order_acq_rel ? ACQ_REL
                                                         : SEQ_CST;
    if (noted)
        noted[site->number] = written;
    if (weakenings.of[site->number] == WITHOUT_SEQ_CST)
        return op == ATOMIC_LOAD ? ACQUIRE : op == ATOMIC_STORE ? RELEASE : ACQ_REL;
    return weakenings.of[site->number] == TO_RELAXED ? RELAXED : written;
}

/* A fence has one weakening, which leaves it out. */
bool scheduler_keeps_fence(void)
{
    return order_at(current_site(), ATOMIC_LIGHT_FENCE, memory_order_acq_rel) != RELAXED;
}

uintptr_t assoc_checked_atomic(enum atomic_op op, atomic_word *word, uintptr_t operand,
                               uintptr_t expected, memory_order given)
{
    scheduler_offer_switch();
    if (op == ATOMIC_LIGHT_FENCE && scheduler_keeps_fence())
        fake_light_fence();
    if (op == ATOMIC_PAUSE || op == ATOMIC_LIGHT_FENCE)
        return 0;
    machine_settle(word, op != ATOMIC_LOAD || !system_is_racing());
    if (op == ATOMIC_LOAD && !system_is_racing())
        return machine_latest(word);
    struct place place = {"a relaxed access", "", 0};
    enum order order = RELAXED;
    if (given != memory_order_relaxed) {
        const struct site *site = current_site();
        place = (struct place){names[site->number], site->file, site->line};
        order = order_at(site, op, given);
    }
    memory_use(word, &place);
    if (op == ATOMIC_LOAD)
        return machine_load(word, order, &place);
    if (op == ATOMIC_STORE) {
        machine_store(word, operand, order, given == memory_order_relaxed, &place);
        return 0;
    }
    if (op == ATOMIC_STORE_PART) {
        machine_store_part(word, operand, expected, order, &place);
        return 0;
    }
    if (op != ATOMIC_CAS)
        expected = machine_latest(word);
    return machine_cas(word, expected, atomic_update(op, expected, operand, 0), order, &place);
}
