/* A program that knows nothing of the library loads a plug-in and runs its main. First it may do
 * one of the two things after which glibc cannot give the library static TLS. */
#include <dlfcn.h>
#include <err.h>
#include <string.h>

typedef int function(void);

static function *load(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW);
    void *symbol = library ? dlsym(library, name) : NULL;
    if (!symbol)
        errx(1, "%s", dlerror());
    return (function *)symbol;
}

/* Each of `hogs` takes some static TLS, and there are more of them than fit. */
static void use_up_static_tls(char **hogs)
{
    int refusals = 0;
    for (; *hogs; hogs++)
        refusals += !dlopen(*hogs, RTLD_NOW) && strstr(dlerror(), "static TLS");
    if (!refusals)
        errx(2, "static TLS has not run out");
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[2], "after-urcu") == 0)
        load("liburcu-bp.so", "urcu_bp_read_ongoing")(); /* its TLS is now dynamic for good */
    else if (argc > 3 && strcmp(argv[2], "after") == 0)
        use_up_static_tls(&argv[3]);
    else if (argc != 2)
        errx(2, "usage: %s PLUGIN [after-urcu | after HOG...]", argv[0]);
    return load(argv[1], "main")();
}
