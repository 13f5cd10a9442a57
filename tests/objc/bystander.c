/* Prints what a program can see of how it was started. Given $LATE, it first loads that library,
 * with LD_PRELOAD naming it as if for a child: a program that is under way must not start again. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

int main(int argc, char **argv)
{
    const char *late = getenv("LATE");
    if (late) {
        setenv("LD_PRELOAD", late, 1);
        unsetenv("LATE");
        return !dlopen(getenv("LD_PRELOAD"), RTLD_NOW);
    }
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    printf("%s, with LD_PRELOAD=%s\n", name, getenv("LD_PRELOAD"));
    printf("libassoc-objc is %s\n", dlsym(RTLD_DEFAULT, "assoc_objc_set") ? "loaded" : "absent");
    for (int a = 0; a < argc; a++)
        printf("[%s]\n", argv[a]);
    return getchar() != 'i';
}
