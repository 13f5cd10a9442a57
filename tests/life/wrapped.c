/* The linker sends the library's calls of some functions through here. */
#include "scenario.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <urcu/urcu-bp.h>

/* glibc takes this out of every thread's stack, the library's too. */
_Thread_local char large_variable[300 << 10];

static action *before_create, *after_registration;
static atomic_bool refusing, refusing_maps, aligning_to_pages;
static atomic_size_t refusals, advised, aligned, trims;
static _Thread_local char *last_advised;

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
void *__real_mmap(void *start, size_t length, int protection, int flags, int file, off_t offset);
void *__real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *block);
int __real_madvise(void *start, size_t length, int advice);
void __real_urcu_bp_register_thread(void);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument)
{
    if (before_create)
        before_create();
    if (!refusing)
        return __real_pthread_create(thread, attributes, body, argument);
    refusals++;
    errno = ENOMEM;
    return EAGAIN;
}

/* On huge pages, some kernels round the length up whenever the start is aligned to one. */
int __wrap_madvise(void *start, size_t length, int advice)
{
    aligned += (uintptr_t)start % (16UL * getpagesize()) == 0;
    advised++;
    last_advised = start;
    return __real_madvise(start, length, advice);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    if (!aligning_to_pages)
        return __real_aligned_alloc(alignment, size);
    size_t page = (size_t)getpagesize();
    return __real_aligned_alloc(page, (size + page - 1) / page * page);
}

void __wrap_free(void *block)
{
    CHECK(!aligning_to_pages || !last_advised || last_advised > (char *)block,
          "a block's first page was given away");
    last_advised = NULL;
    __real_free(block);
}

int __wrap_malloc_trim(size_t pad)
{
    (void)pad;
    trims++;
    return 0;
}

void *__wrap_mmap(void *start, size_t length, int protection, int flags, int file, off_t offset)
{
    if (!refusing_maps)
        return __real_mmap(start, length, protection, flags, file, offset);
    errno = ENOMEM;
    return MAP_FAILED;
}

void __wrap_urcu_bp_register_thread(void)
{
    __real_urcu_bp_register_thread();
    action *hook = after_registration;
    if (hook) {
        after_registration = NULL;
        hook();
    }
}

static void retire_on_another_thread(void)
{
    on_another_thread(retire_a_table);
}

/* liburcu has just reopened the thread's signals, so a collector's is likely to arrive here. */
SCENARIO_WITH(C4_a_thread_stopped_in_its_first_call_holds_up_no_other, plain_config())
{
    after_registration = retire_on_another_thread;
    retire_on_another_thread();
    require(!after_registration);
}

SCENARIO(S4_freeing_spares_the_neighbours_on_a_huge_page)
{
    advised = aligned = 0; /* a coverage runtime makes such calls too, as it starts */
    open_store(plain_config());
    for (size_t object = 0; object < 100; object++)
        set_keys(object_at(object), 0, 2000, A, ASSOC_ASSIGN);
    close_store();
    require(advised > 0 && aligned == 0);
}

/* Under Arm's memory tagging, free() checks a tag there. */
SCENARIO(S4_freeing_spares_the_first_page_of_a_block)
{
    advised = 0;
    last_advised = NULL;
    aligning_to_pages = true;
    open_store(plain_config());
    for (size_t object = 0; object < 4; object++)
        set_keys(object_at(object), 0, 8000, A, ASSOC_ASSIGN);
    close_store();
    require(advised > 0);
}

static void fill_and_empty(size_t objects)
{
    for (size_t object = 0; object < objects; object++)
        require(assoc_set(store, object_at(object), KEY, A, ASSOC_ASSIGN) == ASSOC_OK);
    for (size_t object = 0; object < objects; object++)
        assoc_dispose(store, object_at(object));
}

SCENARIO(M3_only_a_collect_after_a_large_shrink_trims)
{
    open_store(plain_config());
    for (size_t round = 0; round < 50; round++) {
        fill_and_empty(5000);
        assoc_collect(store);
    }
    fill_and_empty(300000);
    assoc_store *own_allocator = new_store(host_config());
    assoc_collect(own_allocator);
    require(trims == 0);
    assoc_collect(store);
    assoc_collect(store);
    require(trims == 1);
    assoc_store_destroy(own_allocator);
    close_store();
}

SCENARIO(S1_a_first_create_that_finds_no_memory_can_be_repeated)
{
    refusing_maps = true;
    errno = EDOM;
    require(assoc_store_create(&plain_config(), &store) == ASSOC_NO_MEMORY && errno == EDOM);
    refusing_maps = false;
    create_collect_and_destroy();
}

static void write_with_no_memory_for_the_thread(void)
{
    errno = EDOM;
    require(assoc_set(store, OBJECT, KEY, B, ASSOC_RETAIN) == ASSOC_NO_MEMORY && errno == EDOM);
    require(assoc_move(store, OBJECT, object_at(1)) == ASSOC_NO_MEMORY);
    require(assoc_set(store, OBJECT, key_at(1), NULL, ASSOC_ASSIGN) == ASSOC_OK);
    require(assoc_take(store, OBJECT, KEY, NULL) == A);
    assoc_dispose(store, OBJECT);
    refusing_maps = false;
    require(assoc_set(store, OBJECT, KEY, B, ASSOC_RETAIN) == ASSOC_OK);
}

SCENARIO_WITH(C4_only_a_write_that_stores_needs_the_threads_log, host_config())
{
    set_keys(OBJECT, 0, 3, A, ASSOC_ASSIGN);
    refusing_maps = true;
    on_another_thread(write_with_no_memory_for_the_thread);
}

static volatile sig_atomic_t stopped;

static void note_the_stop(int signal)
{
    stopped = signal;
}

/* Here pthread_create would wait for malloc's lock until the collector had its answer. */
static void answer_a_stop(void)
{
    require(!raise(SIGUSR1) && stopped);
}

SCENARIO(C7_a_set_that_starts_the_thread_can_be_stopped)
{
    require(signal(SIGUSR1, note_the_stop) != SIG_ERR);
    open_store(plain_config());
    before_create = answer_a_stop;
    retire_a_table();
    require(stopped);
    close_store();
}

SCENARIO_WITH(M1_the_thread_starts_beside_large_thread_local_variables, plain_config())
{
    reclaim_unasked();
}

SCENARIO_WITH(M5_callers_stand_in_for_a_thread_that_the_system_refuses, host_config())
{
    enum { LIVES = 3000 };
    refusing = true;
    errno = EDOM;
    for (size_t i = 0; i < LIVES; i++) {
        retire_a_table();
        require(allocated_bytes() < 3 << 20);
    }
    require(errno == EDOM && refusals > 0 && refusals < LIVES / 50);
    assoc_collect(store);
    require(nothing_is_retired());
}

/* No later call may come for it. */
SCENARIO_WITH(M5_a_caller_that_stands_in_frees_a_huge_record, plain_config())
{
    refusing = true;
    for (size_t k = 0; stats_of(store).bytes < 32 << 20; k += 50000)
        set_keys(OBJECT, k, k + 50000, A, ASSOC_ASSIGN);
    assoc_dispose(store, OBJECT);
    require(stats_of(store).retired_bytes < 2 << 20);
}

SCENARIO_WITH(M5_a_caller_inside_a_section_of_its_own_does_not_stand_in, host_config())
{
    refusing = true;
    urcu_bp_read_lock();
    while (stats_of(store).retired_bytes < 2 << 20)
        retire_a_table();
    urcu_bp_read_unlock();
    while (stats_of(store).retired_bytes >= 2 << 20)
        retire_a_table();
}

SCENARIO(M1_a_thread_that_the_system_refused_is_asked_for_again)
{
    note_rest();
    open_store(host_config());
    refusing = true;
    retire_a_table();
    require(is_at_rest() && !nothing_is_retired());
    refusing = false;
    while (is_at_rest())
        retire_a_table();
    WAIT_UNTIL(nothing_is_retired());
    close_store();
}
