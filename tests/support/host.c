#include "host.h"

#include "runtime/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAMED_VALUES = 3, MAX_POOLED = 64, MAX_BYTES = 512 << 20 };

/* Follows each block, so that `deallocate` can check its arguments. */
struct trailer {
    size_t size, alignment;
};

static atomic_size_t bytes;
static _Atomic(action *) background_hook;

static _Thread_local struct {
    struct {
        size_t calls, hooked_call;
        action *hook;
        bool elsewhere;
    } callbacks[CALLBACKS];
    char log[256], taken_log[256];
    bool logs_objects;
    size_t to_allow, to_refuse, refused, quota, largest;
    void *pool[MAX_POOLED];
    size_t pooled;
} self;

void *const A = POOL_WORD(1), *const B = POOL_WORD(2), *const C = POOL_WORD(3);

/* TSan would wait a second at exit for the idle reclaimer. */
const char *__tsan_default_options(void);
const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=0";
}

/* Values. The test's own reference is a pin. */

void *new_value(void)
{
    void *value = value_create(NULL, NULL, 1);
    value_pin(value, +1);
    return value;
}

void disown(void *value)
{
    value_pin(value, -1);
    drop(value);
}

int references(const void *value)
{
    return value_references(value);
}

void drop(void *value)
{
    require(value);
    value_release(value);
}

void *copy_of(const void *value)
{
    return value_at(value)->copy;
}

void move_on_retain(void *value, void *moved)
{
    value_at(value)->moved = moved;
}

void drain_pool(void)
{
    while (self.pooled)
        drop(self.pool[--self.pooled]);
}

/* The log and the hooks. */

static void log_call(const char *name, const void *value)
{
    size_t used = strlen(self.log);
    if (used == sizeof self.log - 1)
        return;
    char argument[sizeof "(A')"] = "";
    if (value) {
        const void *original = value_at(value)->original;
        uintptr_t index = value_name(original ? original : value) - 1;
        snprintf(argument, sizeof argument, original ? "(%c')" : "(%c)",
                 index < NAMED_VALUES ? (int)('A' + index) : '?');
    }
    snprintf(self.log + used, sizeof self.log - used,
             here.context == &runtime ? "%s%s%s" : "%s%s%s@%zu", used ? " " : "", name, argument,
             key_index(here.context));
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

static void run_hook(enum callback callback)
{
    action *hook = self.callbacks[callback].hook;
    if (self.callbacks[callback].calls++ == self.callbacks[callback].hooked_call && hook) {
        self.callbacks[callback].hook = NULL;
        if (self.callbacks[callback].elsewhere)
            on_another_thread(hook);
        else
            hook();
    }
}

static void observe(enum event event, void *subject)
{
    static const char *const names[] = {"retain", "release", "copy",  "autorelease", "init",
                                        "load",   "destroy", "first", "forbids"};
    _Static_assert((int)DEALLOCATE == ON_DEALLOCATE, "the events start with the callbacks");
    enum callback callback = event == ON_RELEASED ? RELEASE : (enum callback)event;
    if (event == ON_RELEASE || callback > DEALLOCATE)
        return;
    if (callback == AUTORELEASE && !here.call) {
        require(self.pooled < MAX_POOLED);
        self.pool[self.pooled++] = subject;
    }
    if (callback <= WEAK_DESTROY)
        log_call(names[callback], callback <= WEAK_INIT ? subject : NULL);
    else if (callback <= FORBIDS && self.logs_objects)
        log_call(callback == FIRST && subject != OBJECT ? "first(other)" : names[callback], NULL);
    run_hook(callback);
}

void during(enum callback callback, size_t skipped, action *hook)
{
    self.callbacks[callback].hooked_call = calls_of(callback) + skipped;
    self.callbacks[callback].hook = hook;
    self.callbacks[callback].elsewhere = false;
}

void during_elsewhere(enum callback callback, size_t skipped, action *hook)
{
    during(callback, skipped, hook);
    self.callbacks[callback].elsewhere = true;
}

bool hook_is_pending(enum callback callback)
{
    return self.callbacks[callback].hook;
}

size_t calls_of(enum callback callback)
{
    return self.callbacks[callback].calls;
}

void forbid(const void *object)
{
    here.forbidden = object;
}

void fail_copies(bool fail)
{
    here.fails_copies = fail;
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
    callback_begins(context, ON_ALLOCATE, NULL);
    self.largest = size > self.largest ? size : self.largest;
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
    callback_begins(context, ON_DEALLOCATE, block);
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

size_t largest_allocation(void)
{
    return self.largest;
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

struct runtime runtime = {observe, .refusals = refused_allocations};
const bool names_overlap = false;

assoc_config weak_config(void)
{
    assoc_config config = runtime_config();
    config.allocate = allocate;
    config.deallocate = deallocate;
    return config;
}

assoc_config host_config(void)
{
    assoc_config config = weak_config();
    config.weak_init = NULL;
    config.weak_load = NULL;
    config.weak_destroy = NULL;
    return config;
}

assoc_config with_flags(assoc_config config, uint64_t flags)
{
    config.flags = flags;
    return config;
}

assoc_config without_allocator(assoc_config config)
{
    config.allocate = NULL;
    config.deallocate = NULL;
    return config;
}

assoc_store *new_store(assoc_config config)
{
    assoc_store *created;
    require(assoc_store_create(&config, &created) == ASSOC_OK);
    return created;
}

void open_store(assoc_config config)
{
    memset(&self, 0, sizeof self);
    here = (struct here){0};
    runtime.typed = config.flags & ASSOC_KEY_AS_CONTEXT;
    pool_reset();
    for (int i = 0; i < NAMED_VALUES; i++)
        new_value();
    store = new_store(config);
}

void close_store(void)
{
    check_invariants();
    assoc_store_destroy(store);
    store = NULL;
    drain_pool();
    require(allocated_bytes() == 0);
    pool_check_balance();
}

bool nothing_is_retired(void)
{
    return stats_of(store).retired_bytes == 0;
}
