/* Included ahead of each of the library's sources, to name the site of each atomic access. */
#ifndef WEAK_INSTRUMENT_H
#define WEAK_INSTRUMENT_H

#include "sites.h"

#include <atomics.h>
#include <memory/membarrier.h>

/* A mark reaches its access as the size of a type that shadows this one. So a mark around no
 * ordered access is an unused typedef, which the compiler rejects. */
typedef char site_mark[1 + AS_WRITTEN];
#define MARKED(mark, access)                                                                       \
    __extension__({                                                                                \
        typedef char site_mark[1 + (mark)];                                                        \
        access;                                                                                    \
    })

#undef RELAXED_WOULD_DO
#undef ACQ_REL_WOULD_DO
#undef ORDER_BY_ARGUMENT
#define RELAXED_WOULD_DO(access) MARKED(TO_RELAXED, access)
#define ACQ_REL_WOULD_DO(access) MARKED(WITHOUT_SEQ_CST, access)
#define ORDER_BY_ARGUMENT(access) MARKED(BY_ARGUMENT, access)

/* The linker gathers the sites, so that those which no scenario reaches are known too. */
#define AT_SITE(access, word, call)                                                                \
    __extension__({                                                                                \
        static struct site site = {__func__,                                                       \
                                   #access "(" #word ")",                                          \
                                   __FILE__,                                                       \
                                   __LINE__,                                                       \
                                   (enum weakening)(sizeof(site_mark) - 1),                        \
                                   0};                                                             \
        static struct site *listed __attribute__((section("sites"), used)) = &site;                \
        ON_EXIT(site_leave) struct site *outer = site_enter(&site);                                \
        typedef char site_mark[1 + AS_WRITTEN] __attribute__((unused));                            \
        call;                                                                                      \
    })

#define load(word) AT_SITE(load, word, load(word))
#define load_acquire(word) AT_SITE(load_acquire, word, load_acquire(word))
#define store_release(word, value) AT_SITE(store_release, word, store_release(word, value))
#define store_upper_release(word, half)                                                            \
    AT_SITE(store_upper_release, word, store_upper_release(word, half))
#define exchange(word, value) AT_SITE(exchange, word, exchange(word, value))
#define fetch_add(word, value) AT_SITE(fetch_add, word, fetch_add(word, value))
#define fetch_or(word, value) AT_SITE(fetch_or, word, fetch_or(word, value))
#define fetch_and(word, value) AT_SITE(fetch_and, word, fetch_and(word, value))
#define fetch_xor(word, value) AT_SITE(fetch_xor, word, fetch_xor(word, value))
#define cas(word, ...) AT_SITE(cas, word, cas(word, __VA_ARGS__))
#define await_change(word, ...) AT_SITE(await_change, word, await_change(word, __VA_ARGS__))
#define light_fence() AT_SITE(light_fence, , light_fence())
#define assoc_membarrier() AT_SITE(assoc_membarrier, , assoc_membarrier())

#endif
