/* A user of what release 0.2.0 added: typed keys, weak values and the calls for collectors. Its
 * config ends where an unreadable page begins. */
#include <assoc/assoc.h>

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A key is a type, which counts its own references and weak slots. */
static struct type {
    int references, slots;
} strong, weak;
static char owner, moved_owner, value, moved_value;
static bool target_is_dead;

static void *retain(void *type, void *object)
{
    ((struct type *)type)->references++;
    return object;
}

static void release(void *type, void *object)
{
    assert(object == &value || object == &moved_value);
    ((struct type *)type)->references--;
}

static bool weak_init(void *type, void **slot, void *target)
{
    assert(type == &weak && !*slot);
    weak.slots++;
    *slot = target;
    return true;
}

static void *weak_load(void *type, void **slot)
{
    return target_is_dead ? NULL : retain(type, *slot);
}

static void weak_destroy(void *type, void **slot)
{
    assert(type == &weak && *slot == &value);
    weak.slots--;
}

static void *relocate(void *calls, void *object, const void *key, void *held, assoc_policy policy)
{
    assert(object == &moved_owner && key == &strong && held == &value && policy == ASSOC_RETAIN);
    ++*(int *)calls;
    return &moved_value;
}

static bool is_dead(void *calls, void *object, const void *key, void *held, assoc_policy policy)
{
    assert(object == &moved_owner && key == &strong && policy == ASSOC_RETAIN);
    ++*(int *)calls;
    return held == &moved_value;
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
    assert(got == expected);
}

int main(void)
{
    assert(assoc_version() >= ASSOC_VERSION);
    assoc_config *config = before_a_guard_page(sizeof *config);
    *config = (assoc_config){.size = sizeof *config,
                             .retain = retain,
                             .release = release,
                             .flags = ASSOC_KEY_AS_CONTEXT,
                             .weak_init = weak_init,
                             .weak_load = weak_load,
                             .weak_destroy = weak_destroy};
    assoc_store *store;
    expect(assoc_store_create(config, &store), ASSOC_OK);
    expect(assoc_set(store, &owner, &strong, &value, ASSOC_RETAIN), ASSOC_OK);
    expect(assoc_set(store, &owner, &weak, &value, ASSOC_WEAK), ASSOC_OK);
    assert(strong.references == 1 && weak.references == 0 && weak.slots == 1);

    expect(assoc_move(store, &owner, &moved_owner), ASSOC_OK);
    assert(!assoc_get(store, &owner, &strong));
    assert(assoc_get_retained(store, &moved_owner, &weak) == &value && weak.references == 1);
    release(&weak, &value);

    int calls = 0;
    assoc_rewrite(store, NULL, relocate, &calls);
    assert(calls == 1 && assoc_get(store, &moved_owner, &strong) == &moved_value);

    target_is_dead = true;
    assert(!assoc_get_retained(store, &moved_owner, &weak));
    assoc_remove_if(store, NULL, is_dead, &calls);
    assert(calls == 2 && strong.references == 0 && weak.references == 0 && weak.slots == 0);
    assoc_store_destroy(store);
    return 0;
}
