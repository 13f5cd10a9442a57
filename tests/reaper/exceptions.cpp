// Exceptions through the reaper. close_host() finds any reference that they leaked.
#include "host.h"

#include <initializer_list>

namespace
{

struct Interruption {
};

template <typename Call> void throw_from(callback source, Call call)
{
    during(source, [] { throw Interruption{}; });
    try {
        call();
    } catch (const Interruption &) {
        during(source, nullptr);
        return;
    }
    FAIL("nothing was thrown");
}

// Adds an owner that then dies, whether or not the add throws.
void add_one()
{
    struct Owner {
        void *object = object_new();
        ~Owner()
        {
            object_release(object);
        }
    } owner;
    assoc_reaper_add(reaper, owner.object);
}

} // namespace

TEST(P3_adds_go_on_reaping_after_any_callback_has_thrown)
{
    for (callback source : {WEAK_REF, EXPIRED, WEAK_UNREF, RELEASE}) {
        make_dead_owners(200);
        throw_from(source, [] {
            for (int i = 0; i < 10000; i++)
                add_one();
        });
        make_dead_owners(20000);
        require(weak_refs() <= 8192);
    }
}

TEST(P4_a_run_or_a_destroy_that_has_thrown_can_be_repeated)
{
    for (callback source : {EXPIRED, WEAK_UNREF, RELEASE}) {
        make_dead_owners(10);
        throw_from(source, [] { assoc_reaper_run(reaper); });
        assoc_reaper_run(reaper);
        require(weak_refs() == 0 && live_objects() == 0);
    }
    make_dead_owners(10);
    throw_from(RELEASE, [] { assoc_reaper_destroy(reaper); });
    throw_from(WEAK_UNREF, [] { assoc_reaper_destroy(reaper); });
}
