/* Two plug-ins each hold a copy of the library, whose symbols they keep to themselves.
 * Another came before them, and has been unloaded. */
#include "threading.h"

#include <dlfcn.h>

static action *uses[2];

static void use_both(void)
{
    for (size_t i = 0; i < COUNT(uses); i++)
        uses[i]();
}

static void use_and_fork(void)
{
    use_both();
    in_child(use_both);
}

int main(int argc, char **argv)
{
    require(argc == 2 + COUNT(uses));
    void *earliest = dlopen(argv[1], RTLD_NOW);
    CHECK(earliest, "%s", dlerror());
    require(!pthread_atfork(NULL, NULL, use_both));
    for (size_t i = 0; i < COUNT(uses); i++) {
        void *plugin = dlopen(argv[2 + i], RTLD_NOW);
        CHECK(plugin, "%s", dlerror());
        uses[i] = (action *)dlsym(plugin, "use_own_copy");
        require(uses[i]);
    }
    require(!dlclose(earliest) && !dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD));
    use_both();
    start_repeating(use_both);
    for (size_t i = 0; i < 10; i++)
        in_child(use_and_fork);
    stop_repeating();
}
