/* A contender is a shared library with libassoc's entry points. libassoc is loaded like the others,
 * so every call of every contender is one indirect call, with no wrapper. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <assoc/assoc.h>

struct contender {
    void *library;
    __typeof__(assoc_store_create) *store_create;
    __typeof__(assoc_store_destroy) *store_destroy;
    __typeof__(assoc_set) *set;
    __typeof__(assoc_get) *get;
    __typeof__(assoc_get_retained) *get_retained;
    __typeof__(assoc_dispose) *dispose;
    __typeof__(assoc_collect) *collect;
};

/* Exits with a message if `path` is not a contender. */
struct contender contender_load(const char *path);

/* A call that only libassoc has. Exits with a message if the contender lacks it. */
#define CONTENDER_CALL(contender, name) ((__typeof__(name) *)contender_symbol(contender, #name))
void *contender_symbol(const struct contender *contender, const char *name);

/* A store with the callbacks of values.h, wherever `config` gives none. */
assoc_store *contender_create_store(const struct contender *contender, assoc_config config);

#endif
