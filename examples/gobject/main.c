/* Threads race on one owner's two keys, a strong and a weak one, with values that are owners too.
 * Every object must die. */
#include "associations.h"

enum { THREADS = 4, ROUNDS = 20000 };

static char key, weak_key;
static int live;

static void count_death(G_GNUC_UNUSED void *object)
{
    g_atomic_int_add(&live, -1);
}

static GObject *new_object(void)
{
    GObject *object = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data_full(object, "counted", object, count_death);
    g_atomic_int_inc(&live);
    return object;
}

/* Gives `owner` the caller's reference to `value`. */
static void give(GObject *owner, GObject *value)
{
    association_set(owner, &key, value);
    g_object_unref(value);
}

static void *race(void *owner)
{
    for (int round = 0; round < ROUNDS; round++) {
        GObject *value = new_object();
        g_assert_null(association_peek(value, &key));
        give(value, new_object());
        association_set_weak(value, &weak_key, owner); /* a strong one would be a cycle */
        association_set_weak(owner, &weak_key, value);
        give(owner, value);

        g_autoptr(GObject) current = association_dup(owner, &key);
        g_assert_true(G_IS_OBJECT(association_peek(current, &key)));
        g_assert_true(association_peek(current, &weak_key) == owner);

        /* Another thread may be dropping this one. If it comes back at all, it is whole. */
        g_autoptr(GObject) recent = association_dup(owner, &weak_key);
        g_assert_true(!recent || G_IS_OBJECT(association_peek(recent, &key)));
    }
    return NULL;
}

int main(void)
{
    associations_init();
    GObject *owner = new_object();

    GThread *threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        threads[t] = g_thread_new("race", race, owner);
    for (int t = 0; t < THREADS; t++)
        g_thread_join(threads[t]);
    g_assert_cmpint(live, ==, 3);

    GObject *target = new_object();
    association_set_weak(owner, &weak_key, target);
    g_assert_true(association_peek(owner, &weak_key) == target);
    g_object_unref(target);
    g_assert_cmpint(live, ==, 3);
    g_assert_null(association_dup(owner, &weak_key));

    /* A value survives a second first association, and a dispose: only finalize ends it. */
    association_set(owner, &key, NULL);
    association_set(owner, &weak_key, NULL);
    give(owner, new_object());
    g_object_run_dispose(owner);
    g_assert_cmpint(live, ==, 2);
    g_object_unref(owner);
    g_assert_cmpint(live, ==, 0);
    g_print("every object was finalized\n");
    return 0;
}
