/* A user of release 0.1.0, which makes every call and sets every callback. Its structs end where
 * an unreadable page begins, so that a library which reaches for a later member crashes. */
#include <assoc/assoc.h>

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct host {
    int references, copies, autoreleases, firsts, blocks;
} host;
static char owner, forbidden, key, other_key, value, other_value, copied;

static struct host *host_of(void *context)
{
    assert(context == &host);
    return context;
}

static void *retain(void *context, void *object)
{
    host_of(context)->references++;
    return object;
}

static void release(void *context, void *object)
{
    assert(object == &value || object == &other_value || object == &copied);
    host_of(context)->references--;
}

static void *copy(void *context, void *object)
{
    assert(object == &value);
    host_of(context)->copies++;
    return retain(context, &copied);
}

static void autorelease(void *context, void *object)
{
    host_of(context)->autoreleases++;
    release(context, object);
}

static void first_association(void *context, void *object)
{
    assert(object == &owner);
    host_of(context)->firsts++;
}

static bool forbids(void *context, void *object)
{
    return host_of(context) && object == &forbidden;
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    host_of(context)->blocks++;
    return aligned_alloc(alignment, size);
}

static void deallocate(void *context, void *block, size_t size, size_t alignment)
{
    assert(size % alignment == 0 && (uintptr_t)block % alignment == 0);
    host_of(context)->blocks--;
    free(block);
}

static bool count(void *visits, void *object, const void *its_key, void *held, assoc_policy policy)
{
    assert(object == &owner && its_key == &key && held == &value);
    assert(policy == (ASSOC_RETAIN | ASSOC_SYSTEM));
    return ++*(int *)visits;
}

static void *before_a_guard_page(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE))
        abort();
    return pages + page - size;
}

static void expect(assoc_status got, assoc_status expected)
{
    assert(got == expected && *assoc_status_message(got));
}

static void write_and_read(assoc_store *store)
{
    expect(assoc_set(store, &forbidden, &key, &value, ASSOC_ASSIGN), ASSOC_FORBIDDEN);
    expect(assoc_set(store, &owner, &key, &value, ASSOC_RETAIN | ASSOC_SYSTEM), ASSOC_OK);
    assert(assoc_get(store, &owner, &key) == &value && host.autoreleases == 1);
    assert(assoc_get_retained(store, &owner, &key) == &value && host.references == 2);
    release(&host, &value);

    expect(assoc_get_or_set(store, &owner, &key, &other_value, ASSOC_RETAIN, NULL), ASSOC_CONFLICT);
    expect(assoc_compare_and_set(store, &owner, &other_key, NULL, &value, ASSOC_COPY), ASSOC_OK);
    assoc_policy policy;
    assert(assoc_take(store, &owner, &other_key, &policy) == &copied && policy == ASSOC_COPY);
    release(&host, &copied);

    expect(assoc_set(store, &owner, &other_key, &value, ASSOC_RETAIN_NONATOMIC), ASSOC_OK);
    expect(assoc_remove_all(store, &owner), ASSOC_OK);
    assert(host.references == 1 && host.copies == 1 && host.firsts == 1);
}

static void inspect(assoc_store *store)
{
    int visits = 0;
    expect(assoc_visit(store, &owner, count, &visits), ASSOC_OK);
    assoc_visit_stopped(store, NULL, count, &visits);
    assert(visits == 2);

    assoc_stats *stats = before_a_guard_page(sizeof *stats);
    stats->size = sizeof *stats;
    assoc_collect(store);
    expect(assoc_get_stats(store, stats), ASSOC_OK);
    assert(stats->objects == 1 && stats->associations == 1 && stats->retired_bytes == 0);
    assert(stats->bytes <= ASSOC_BYTES_FIXED + ASSOC_BYTES_PER_ASSOCIATION);
}

int main(void)
{
    assert(assoc_version() >= ASSOC_VERSION);
    assoc_config *config = before_a_guard_page(sizeof *config);
    *config = (assoc_config){sizeof *config,
                             &host,
                             retain,
                             release,
                             copy,
                             autorelease,
                             first_association,
                             forbids,
                             allocate,
                             deallocate,
                             ASSOC_MANUAL_COLLECT};
    assoc_store *store;
    expect(assoc_store_create(config, &store), ASSOC_OK);
    expect(assoc_host_runs_urcu_fork_hooks(), ASSOC_CONFLICT);

    write_and_read(store);
    inspect(store);
    assoc_dispose(store, &owner);
    assert(host.references == 0 && host.blocks > 0);
    assoc_store_destroy(store);
    assert(host.blocks == 0);
    return 0;
}
