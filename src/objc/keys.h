/* Makes all the addresses of a selector one key, and keeps each address one key under any type.
 *
 * A key may be any word, so it is never dereferenced unless it is known to be a selector. Any other
 * key is plain, and is used as it is. One byte of a filter clears nearly every plain key, wherever
 * it points. The rest ask the exact record: a hash table, which only grows, of the spans of memory
 * that hold any selector. A plain key takes no room in that.
 *
 * A selector in a table that we saw loaded is known before its first use. Any other is known once
 * it has come with the type SEL. If it may have been set as a plain key before that, it is mixed: a
 * get tries its address before its name, and a set moves the entry from the address to the name. */
#ifndef ASSOC_OBJC_KEYS_H
#define ASSOC_OBJC_KEYS_H

#include "library.h"

/* A selector as the compiler emits it, for either runtime. */
struct selector {
    const char *name; /* a number once it is registered */
    const char *types;
};

/* What has happened at any of the addresses that share a byte of the filter. No bit is cleared. */
enum { SET_AS_PLAIN = 1, HAS_SELECTOR = 2 };

enum { FILTER_BYTES = 1 << 20 };
extern HIDDEN _Atomic(uint8_t) assoc_objc_filter[FILTER_BYTES];

INLINE _Atomic(uint8_t) *filter_at(const void *address)
{
    return &assoc_objc_filter[(uintptr_t)address / sizeof(struct selector) % FILTER_BYTES];
}

enum { SPAN_WORDS = 128, SPAN_BYTES = SPAN_WORDS * sizeof(void *), BUCKETS = 4096 };

/* A word's mark. It goes only from left to right. */
enum { PLAIN, MIXED, CLEAN };

typedef _Atomic(const void *) name_word;

struct span {
    struct span *next;
    uintptr_t number;
    _Atomic(name_word *) names; /* by word; NULL until one of the selectors is used as a key */
    _Atomic(uint8_t) marks[SPAN_WORDS];
};
extern HIDDEN _Atomic(struct span *) assoc_objc_spans[BUCKETS];

INLINE size_t word_of(const void *address)
{
    return (uintptr_t)address % SPAN_BYTES / sizeof(void *);
}

/* No selector is misaligned, so such an address has no span. */
INLINE struct span *find_span(const void *address)
{
    uintptr_t number = (uintptr_t)address / SPAN_BYTES;
    struct span *span = assoc_objc_spans[number % BUCKETS];
    while (span && UNLIKELY(span->number != number))
        span = span->next;
    return (uintptr_t)address % sizeof(void *) ? NULL : span;
}

/* Returns the name that all of a selector's entries are under. Returns NULL for a plain key, for a
 * mixed selector, and for one that has not yet been used as a key. */
INLINE const void *find_name(const void *address)
{
    struct span *span = find_span(address);
    name_word *names = span && span->marks[word_of(address)] == CLEAN ? span->names : NULL;
    return names ? names[word_of(address)] : NULL;
}

struct key {
    const void *stored; /* where a set puts the value: the address, or a selector's name */
    bool is_mixed;      /* an older value may be under the address */
};

/* The slow paths. */
struct key assoc_objc_key_to_get(const void *address);
struct key assoc_objc_key_to_set(const void *address);

/* Makes an address known to be a selector. */
void assoc_objc_learn_selector(SEL selector);

/* Makes a compiler's table of selectors known. It creates no store, as it runs before main. */
void assoc_objc_learn_table(const struct selector *begin, const struct selector *end);

#endif
