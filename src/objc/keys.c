/* Adds selectors and their names to the record.
 *
 * A set raises SET_AS_PLAIN and then looks for a selector. Learning a selector marks it and then
 * reads SET_AS_PLAIN. These steps are sequentially consistent, so either the set finds the
 * selector, or the selector stays mixed. */
#include "keys.h"

_Atomic(uint8_t) assoc_objc_filter[FILTER_BYTES];
_Atomic(struct span *) assoc_objc_spans[BUCKETS];

static void *allocate_zeroed(size_t size)
{
    void *block = calloc(1, size);
    if (!block)
        FAIL("libassoc-objc: cannot record a selector: %s", assoc_status_message(ASSOC_NO_MEMORY));
    return block;
}

static struct span *make_span(const void *address)
{
    uintptr_t number = (uintptr_t)address / SPAN_BYTES;
    _Atomic(struct span *) *bucket = &assoc_objc_spans[number % BUCKETS];
    for (;;) { /* A retry means that another thread added a span. */
        struct span *first = *bucket, *span = find_span(address);
        if (span)
            return span;
        span = allocate_zeroed(sizeof *span);
        span->next = first;
        span->number = number;
        if (atomic_compare_exchange_strong(bucket, &first, span))
            return span;
        free(span);
    }
}

/* Reads first, so that threads which share a key do not keep writing its line. */
static void raise_in_filter(const void *address, uint8_t bit)
{
    if (!(*filter_at(address) & bit))
        atomic_fetch_or(filter_at(address), bit);
}

/* Returns whether this call was the one to mark it. */
static bool mark(const void *selector, uint8_t kind)
{
    raise_in_filter(selector, HAS_SELECTOR);
    _Atomic(uint8_t) *word = &make_span(selector)->marks[word_of(selector)];
    uint8_t plain = PLAIN;
    return *word == PLAIN && atomic_compare_exchange_strong(word, &plain, kind);
}

void assoc_objc_learn_table(const struct selector *begin, const struct selector *end)
{
    for (const struct selector *selector = begin; selector < end; selector++)
        mark(selector, CLEAN);
}

void assoc_objc_learn_selector(SEL selector)
{
    if (!selector || (uintptr_t)selector % sizeof(void *))
        return; /* a word that was merely cast */
    if (mark(selector, MIXED) && !(*filter_at(selector) & SET_AS_PLAIN))
        find_span(selector)->marks[word_of(selector)] = CLEAN;
}

/* libobjc2 takes a lock to name a selector, so it is asked once. */
static const void *name_of(struct span *span, const void *selector)
{
    if (!span->names) {
        name_word *none = NULL;
        void *names = allocate_zeroed(SPAN_WORDS * sizeof(name_word));
        if (!atomic_compare_exchange_strong(&span->names, &none, names))
            free(names);
    }
    name_word *name = &span->names[word_of(selector)];
    if (!*name)
        *name = assoc_objc_selector_key((SEL)(uintptr_t)selector);
    return *name;
}

struct key assoc_objc_key_to_get(const void *address)
{
    struct span *span = find_span(address);
    uint8_t kind = span ? span->marks[word_of(address)] : PLAIN;
    return (struct key){kind == PLAIN ? address : name_of(span, address), kind == MIXED};
}

struct key assoc_objc_key_to_set(const void *address)
{
    raise_in_filter(address, SET_AS_PLAIN);
    return assoc_objc_key_to_get(address);
}
