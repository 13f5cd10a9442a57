/* Keeps the library out of a process that uses the runtime which this build does not serve.
 *
 * A program can get here through no fault of its own, by inheriting LD_PRELOAD. To do nothing would
 * not be enough then: we have brought our own runtime, and on GCC's a GNUstep Base too, and these
 * would hide the program's or crash in them. So the program starts again without us, before any of
 * its code has run. A program that was linked with us gets a message. */
#include "library.h"

#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#ifdef __GNUSTEP_RUNTIME__
#define ONLY_THE_OTHER_HAS "__objc_runtime_mutex"
#define MISMATCH                                                                                   \
    "this build is for libobjc2, but the program uses GCC's Objective-C runtime; build libassoc "  \
    "with -DASSOC_OBJC_RUNTIME=gcc"
#else
#define ONLY_THE_OTHER_HAS "__objc_load"
#define MISMATCH                                                                                   \
    "this build is for GCC's Objective-C runtime, but the program uses libobjc2; build libassoc "  \
    "with -DASSOC_OBJC_RUNTIME=libobjc2"
#endif

extern const char other_runtime[] __asm__(ONLY_THE_OTHER_HAS) __attribute__((weak));

void assoc_objc_check_runtime(void)
{
    if (other_runtime)
        FAIL("libassoc-objc: " MISMATCH);
}

/* No sanitizer has started during relocation, so an instrumented build has only the check above. */
#if defined(__GLIBC__) && !defined(ASSOC_SANITIZED)

/* Cuts this library out of a list in the form of LD_PRELOAD. Returns whether it was there. */
static bool cut_from(char *list)
{
    static const char ours[] = "libassoc-objc.so";
    bool found = false;
    while (*list) {
        char *end = list + strcspn(list, ": "), *next = *end ? end + 1 : end;
        char *slash = memrchr(list, '/', (size_t)(end - list));
        if (strncmp(slash ? slash + 1 : list, ours, sizeof ours - 1) == 0) {
            memmove(list, next, strlen(next) + 1);
            found = true;
        } else {
            list = next;
        }
    }
    return found;
}

/* Where the kernel left argc, the arguments and the environment, one after the other. */
extern char **initial_stack __asm__("__libc_stack_end");

/* Returns if we were not preloaded, or if the program cannot be started again. */
static void restart_without_preload(void)
{
    /* `environ` is set once libc has started, so this is a dlopen and the program is under way.
     * With no AT_BASE, the loader itself was the command, and has consumed its own arguments. */
    if (environ || !getauxval(AT_BASE))
        return;
    static const char variable[] = "LD_PRELOAD=";
    char **arguments = initial_stack + 1;
    char **environment = arguments + (uintptr_t)initial_stack[0] + 1;
    bool preloaded = false;
    for (char **entry = environment; *entry; entry++)
        if (strncmp(*entry, variable, sizeof variable - 1) == 0)
            preloaded |= cut_from(*entry + sizeof variable - 1);
    if (!preloaded)
        return;
    /* The path gives the process its name. A program that is deleted, or in a memfd, has none. */
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        execve(program, arguments, environment);
    execve("/proc/self/exe", arguments, environment);
}

/* The resolver of an indirect function runs during relocation, before any library's constructor. */
__attribute__((used)) static any_function check_early(void)
{
    if (other_runtime)
        restart_without_preload();
    assoc_objc_check_runtime();
    return assoc_objc_check_runtime;
}

HIDDEN void assoc_objc_checked(void) __attribute__((ifunc("check_early")));
__attribute__((used)) static const any_function needs_resolving = assoc_objc_checked;
#endif
