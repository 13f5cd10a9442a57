/* What the library finds beneath it under either scheduler: threads and their variables, and locks,
 * futexes, fences and grace periods in place of the real ones in src/memory. Each orders no more
 * than the real one promises to. No time passes: a wait that could time out does so at once. */
#ifndef SUPPORT_FAKE_SYSTEM_H
#define SUPPORT_FAKE_SYSTEM_H

#include <assoc/assoc.h>

enum { FAKE_THREADS = 8 };

/* Starts a run. The threads in the set `apart` share one bin of retired blocks and spares, and the
 * rest another. */
void fake_reset(unsigned apart);

/* After either, the running fiber is a new thread. Only the first runs the exit destructor. */
void fake_exit_thread(void);
void fake_new_thread(void);

/* The running fiber moves to the one thread that has none, and its own thread becomes that one. */
void fake_hop(void);

/* Waits for the library's locks, and then goes on as the child. */
void fake_fork(void);

/* The library's thread-local variables, on the way out of a fiber and into one. */
void fake_save_locals(unsigned thread);
void fake_load_locals(unsigned thread);

bool fake_in_section(void);

/* From now on the library can have no thread. */
void fake_refuse_threads(void);
bool fake_refused_a_thread(void);

/* The other half of assoc_membarrier(). */
void fake_light_fence(void);
/* From now on the system refuses membarrier. */
void fake_refuse_membarrier(void);
/* How often the library has called it in this run, or since its fork: in all, and on this fiber. */
unsigned fake_membarriers(void);
unsigned fake_own_membarriers(void);

/* Lives the life of a heap that the library's thread serves, in a run whose stores are manual. In
 * such a run the idle thread never times out, so a wake that goes missing is a deadlock. */
void fake_live_a_brief_heap(const assoc_config *config, bool collects);
/* Its two ends. The second checks that the thread has gone with the last. */
void fake_begin_brief_heap(void);
void fake_end_brief_heap(void);

/* The scheduler supplies the rest. */

unsigned scheduler_self(void);
/* A point at which another thread may take over. */
void scheduler_offer_switch(void);
/* Suspends the running thread until another wakes it, or for less. */
void scheduler_block(void);
void scheduler_wake(unsigned thread);
/* No other thread takes a further step. */
void scheduler_drop_others(void);
/* Returns false to refuse the thread. */
bool scheduler_spawn(void *(*start)(void *), void *argument);
/* May the running thread take a lock, or wait for a grace period? */
bool scheduler_may_wait(void);
/* A release happens before every later acquire of the same address. */
void scheduler_release(const void *address);
void scheduler_acquire(const void *address);
/* False leaves this membarrier out, to see whether it is needed. */
bool scheduler_keeps_fence(void);
/* Memory that the library need not give back. */
void *scheduler_allocate(size_t size);
/* A literal, for the trace. */
void scheduler_note(const char *text);

#endif
