/* Relacy, as a machine that C programs run on: threads that take turns, and memory in which a load
 * may return any recent store that C11 allows it to. An execution depends on its number alone. */
#ifndef WEAK_MACHINE_H
#define WEAK_MACHINE_H

#include <check.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The machine also supplies scheduler_self(), scheduler_release() and scheduler_acquire(). */
#include <fake/system.h>

enum {
    MACHINE_THREADS = 3, /* that a program starts with */
    MACHINE_SPAWNED = 2, /* that it may add */
    MACHINE_ALL_THREADS = MACHINE_THREADS + MACHINE_SPAWNED,
};

enum order { RELAXED, ACQUIRE, RELEASE, ACQ_REL, SEQ_CST };

/* A place in the source, for the trace. */
struct place {
    const char *what, *file;
    unsigned line;
};

#define HERE (&(struct place){__func__, __FILE__, __LINE__})

/* `before` happens before every `thread`, and they before `after`. */
struct machine_program {
    void (*before)(void), (*thread)(void), (*after)(void);
};

/* Runs executions `first` to `last` and says whether all passed. With `trace` it prints the one
 * that did not. A failure abandons the program wherever it is. */
bool machine_run(const struct machine_program *program, uint64_t first, uint64_t last, bool trace);

__attribute__((noreturn)) void machine_fail(const char *complaint, const struct place *place);
unsigned machine_random(unsigned limit);

void machine_spawn(void *(*start)(void *));
/* Lets any thread go on. No other call does, and this one orders nothing. */
void machine_switch(void);

/* Puts all of this thread's later seq_cst accesses after all that any thread has made so far. */
void machine_mark_time(void);

/* An atomic word starts each execution with what its address holds, and never writes there. */
uintptr_t machine_load(const void *word, enum order order, const struct place *place);
/* Fails on a race with a store of another value, unless it `may_be_lost`. */
void machine_store(const void *word, uintptr_t value, enum order order, bool may_be_lost,
                   const struct place *place);
/* Stores the bits under `mask`. C11 has no such access, so this is what processors do: the store
 * may wait in a buffer, where its own thread's loads see it beside stale bits. Then it joins the
 * word's one order of writes. */
void machine_store_part(const void *word, uintptr_t bits, uintptr_t mask, enum order order,
                        const struct place *place);
/* Comes before each access to the word. It empties the buffers that must be, and some others. */
void machine_settle(const void *word, bool to_write);
uintptr_t machine_cas(const void *word, uintptr_t expected, uintptr_t desired, enum order order,
                      const struct place *place);
/* What a read-modify-write would find. Looking orders nothing. */
uintptr_t machine_latest(const void *word);

/* Notes a plain access, and fails on a data race. */
void machine_read(const void *address, const struct place *place);
void machine_write(const void *address, const struct place *place);

struct moment {
    unsigned thread;
    uint64_t time;
};
struct moment machine_now(void);
bool machine_happened_before_now(struct moment moment);

#ifdef __cplusplus
}
#endif

#endif
