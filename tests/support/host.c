#include "host.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUES = 1 << 18, NAMED_VALUES = 3, MAX_POOLED = 64, MAX_BYTES = 512 << 20 };

struct value {
    atomic_int references;
    bool owned_by_test;
    struct value *original, *moved;
    _Atomic(struct value *) copy;
};

/* Follows each block, so that `deallocate` can check its arguments. */
struct trailer {
    size_t size, alignment;
};

static struct value values[MAX_VALUES];
static atomic_size_t value_count, bytes;
static _Atomic(action *) background_hook;

static _Thread_local struct {
    struct {
        size_t calls, hooked_call;
        action *hook;
    } callbacks[CALLBACKS];
    char log[256], taken_log[256];
    bool logs_objects, fails_copies;
    const void *forbidden;
    size_t to_allow, to_refuse, refused, quota;
    void *pool[MAX_POOLED];
    size_t pooled;
} self;

assoc_store *store;
void *const A = &values[0], *const B = &values[1], *const C = &values[2];

/* TSan would wait a second at exit for the idle reclaimer. */
const char *__tsan_default_options(void);
const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=0";
}

void *object_at(size_t index)
{
    return (void *)(0x5500000000 + 16 * index);
}

const void *key_at(size_t index)
{
    return (const void *)(0x1000 + 8 * index);
}

/* Values. The counts are relaxed, lest they hide a missing order in the store from TSan. */

static struct value *make_value(struct value *original)
{
    size_t index = atomic_fetch_add_explicit(&value_count, 1, memory_order_relaxed);
    require(index < MAX_VALUES);
    values[index] =
        (struct value){.references = 1, .owned_by_test = !original, .original = original};
    return &values[index];
}

static void count_reference(struct value *value, int change)
{
    require(value >= values && value < values + MAX_VALUES);
    bool was_alive =
        atomic_fetch_add_explicit(&value->references, change, memory_order_relaxed) > 0;
    require(was_alive);
}

void *new_value(void)
{
    return make_value(NULL);
}

void disown(void *value)
{
    ((struct value *)value)->owned_by_test = false;
    drop(value);
}

int references(const void *value)
{
    return ((const struct value *)value)->references;
}

void drop(void *value)
{
    count_reference(value, -1);
}

void *copy_of(const void *value)
{
    return ((const struct value *)value)->copy;
}

void move_on_retain(void *value, void *moved)
{
    ((struct value *)value)->moved = moved;
}

void drain_pool(void)
{
    while (self.pooled)
        drop(self.pool[--self.pooled]);
}

/* The log and the hooks. */

static void log_call(const char *name, const struct value *value)
{
    size_t used = strlen(self.log);
    if (used == sizeof self.log - 1)
        return;
    char argument[sizeof "(A')"] = "";
    if (value) {
        ptrdiff_t index = (value->original ? value->original : value) - values;
        snprintf(argument, sizeof argument, value->original ? "(%c')" : "(%c)",
                 index < NAMED_VALUES ? (int)('A' + index) : '?');
    }
    snprintf(self.log + used, sizeof self.log - used, "%s%s%s", used ? " " : "", name, argument);
}

const char *take_log(void)
{
    memcpy(self.taken_log, self.log, sizeof self.log);
    self.log[0] = '\0';
    return self.taken_log;
}

void log_object_callbacks(void)
{
    self.logs_objects = true;
}

static void run_hook(void *context, enum callback callback)
{
    require(context == values);
    action *hook = self.callbacks[callback].hook;
    if (self.callbacks[callback].calls++ == self.callbacks[callback].hooked_call && hook) {
        self.callbacks[callback].hook = NULL;
        hook();
    }
}

void during(enum callback callback, size_t skipped, action *hook)
{
    self.callbacks[callback].hooked_call = calls_of(callback) + skipped;
    self.callbacks[callback].hook = hook;
}

bool hook_is_pending(enum callback callback)
{
    return self.callbacks[callback].hook;
}

size_t calls_of(enum callback callback)
{
    return self.callbacks[callback].calls;
}

/* The callbacks. */

static void *retain(void *context, void *word)
{
    struct value *value = word;
    log_call("retain", value);
    run_hook(context, RETAIN);
    if (value->moved)
        value = value->moved;
    count_reference(value, +1);
    return value;
}

static void release(void *context, void *value)
{
    drop(value);
    log_call("release", value);
    run_hook(context, RELEASE);
}

static void *copy(void *context, void *word)
{
    struct value *value = word;
    log_call("copy", value);
    run_hook(context, COPY);
    require(references(value) > 0);
    struct value *result = self.fails_copies ? NULL : make_value(value);
    atomic_store_explicit(&value->copy, result, memory_order_relaxed);
    return result;
}

static void autorelease(void *context, void *value)
{
    require(self.pooled < MAX_POOLED);
    self.pool[self.pooled++] = value;
    log_call("autorelease", value);
    run_hook(context, AUTORELEASE);
}

static void first_association(void *context, void *object)
{
    require(object);
    if (self.logs_objects)
        log_call(object == OBJECT ? "first" : "first(other)", NULL);
    run_hook(context, FIRST);
}

static bool forbids(void *context, void *object)
{
    require(object);
    if (self.logs_objects)
        log_call("forbids", NULL);
    run_hook(context, FORBIDS);
    return object == self.forbidden;
}

void forbid(const void *object)
{
    self.forbidden = object;
}

void fail_copies(bool fail)
{
    self.fails_copies = fail;
}

/* The allocator. Blocks come full of rubbish and are wiped when they go. */

static bool must_refuse(size_t size)
{
    if (self.to_allow) {
        self.to_allow--;
    } else if (self.to_refuse) {
        self.to_refuse--;
        return true;
    }
    return self.quota && bytes + size > self.quota;
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    require(size && size % alignment == 0);
    run_hook(context, ALLOCATE);
    if (must_refuse(size)) {
        self.refused++;
        return NULL;
    }
    require(atomic_fetch_add_explicit(&bytes, size, memory_order_relaxed) + size < MAX_BYTES);
    void *block;
    require(!posix_memalign(&block, alignment, size + sizeof(struct trailer)));
    memcpy((char *)block + size, &(struct trailer){size, alignment}, sizeof(struct trailer));
    return memset(block, 0xA5, size);
}

static void deallocate(void *context, void *block, size_t size, size_t alignment)
{
    run_hook(context, DEALLOCATE);
    action *hook = atomic_load_explicit(&background_hook, memory_order_acquire);
    if (hook && !calls_of(ALLOCATE))
        hook();
    require(
        !memcmp((char *)block + size, &(struct trailer){size, alignment}, sizeof(struct trailer)));
    explicit_bzero(block, size);
    free(block);
    atomic_fetch_sub_explicit(&bytes, size, memory_order_relaxed);
}

void fail_allocations(size_t allowed, size_t refused)
{
    self.to_allow = allowed;
    self.to_refuse = refused;
}

void limit_bytes(size_t quota)
{
    self.quota = quota;
}

size_t refused_allocations(void)
{
    return self.refused;
}

size_t allocated_bytes(void)
{
    return bytes;
}

void on_background_deallocate(action *hook)
{
    background_hook = hook;
}

/* The store. */

assoc_config host_config(void)
{
    return (assoc_config){
        .size = sizeof(assoc_config),
        .context = values,
        .retain = retain,
        .release = release,
        .copy = copy,
        .autorelease = autorelease,
        .first_association = first_association,
        .forbids = forbids,
        .allocate = allocate,
        .deallocate = deallocate,
    };
}

void open_store(assoc_config config)
{
    memset(&self, 0, sizeof self);
    for (value_count = 0; value_count < NAMED_VALUES;)
        new_value();
    require(assoc_store_create(&config, &store) == ASSOC_OK);
}

void close_store(void)
{
    assoc_store_destroy(store);
    store = NULL;
    drain_pool();
    require(allocated_bytes() == 0);
    for (size_t i = 0; i < value_count; i++)
        require(values[i].references == values[i].owned_by_test);
}

assoc_stats stats_of(assoc_store *counted)
{
    assoc_stats stats = {.size = sizeof stats};
    require(assoc_get_stats(counted, &stats) == ASSOC_OK);
    return stats;
}

bool nothing_is_retired(void)
{
    return stats_of(store).retired_bytes == 0;
}
