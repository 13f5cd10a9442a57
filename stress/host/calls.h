/* The store's calls, for brevity: values go in and come out as their numbers, with 0 for none. */
#ifndef STRESS_HOST_CALLS_H
#define STRESS_HOST_CALLS_H

#include "host.h"

enum { MAX_KEYS = 192 }; /* a visited object has keys below key_at(MAX_KEYS) */

/* How many keys an object uses, by turns: what fits its line, what just outgrows that and each of
 * the arrays, and many. */
enum { WIDTHS = 6, MANY_KEYS = 40 };
static inline unsigned width_of(unsigned object)
{
    return (const unsigned[WIDTHS]){1, 2, 3, 7, 16, MANY_KEYS}[object % WIDTHS];
}

/* One of the four policies that own their value. */
assoc_policy owning_policy(void);

/* Returns whether first_association ran. ASSOC_ASSIGN stores `immortal`, whatever the number. A
 * weak entry's target lives for a short while. */
bool call_set(void *object, const void *key, uint64_t number, assoc_policy policy);
void call_clear(void *object, const void *key);

/* Returns whether there was a value, which may have been borrowed and so cannot be read. */
bool call_get(void *object, const void *key);
uint64_t call_get_retained(void *object, const void *key);
void call_remove_all(void *object);
void call_dispose(void *object);
uint64_t call_take(void *object, const void *key);

/* Returns the winner. */
uint64_t call_get_or_set(void *object, const void *key, uint64_t number, assoc_policy policy);

/* Adds 1 to the key's number by compare-and-set. Returns false on a conflict. */
bool call_increment(void *object, const void *key, assoc_policy policy);

/* Fills in the numbers under the first `keys` keys. Returns how many entries there were in all. */
size_t call_visit(void *object, uint64_t *numbers, unsigned keys);
void call_visit_with(void *object, struct visit *visit);

/* Sweeps one object, or with NULL all: by assoc_remove_if, or by assoc_sweep in some parts. */
void call_remove_if(void *object, enum verdict (*judge)(size_t object, size_t key));
/* Requires that it succeeds. */
void call_move(void *from, void *to);

/* Makes a random call on the key or its object, from among those that the spinlock baseline has. */
void call_any_basic(void *object, const void *key);

/* The same, from among all that may race. It may also sweep any of the first WIDTHS objects. */
void call_any(void *object, const void *key);

/* field.c: a field of objects that all threads fill and empty together, over and over, so that the
 * shards' tables keep growing and shrinking. The objects before it are left for hot spots. */

enum { FIELD_START = 32, FIELD_OBJECTS = 4096, FIELD_KEYS = 3, FIELD_CYCLE = 2 * FIELD_OBJECTS };

/* Claims the next of the cycle's steps, which field_work() then takes. */
unsigned field_claim(void);
void *field_object(unsigned step);
void field_work(unsigned step);

#endif
