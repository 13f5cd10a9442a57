/* Refuses a process that has libobjc2 in it. */
#include "../library.h"

/* Only libobjc2 has it. */
extern const char libobjc2_loader[] __asm__("__objc_load") __attribute__((weak));

void assoc_objc_check_runtime(void)
{
    if (libobjc2_loader)
        FAIL("libassoc-objc: this build is for GCC's Objective-C runtime, but the program uses "
             "libobjc2; build libassoc with -DASSOC_OBJC_RUNTIME=libobjc2");
}

/* The GNUstep Base that we bring may crash in libobjc2 as it loads, which is before our constructor
 * runs. The resolver of an indirect function runs earlier still, during relocation. No
 * sanitizer has started by then, so an instrumented build has only the constructor's check. */
#if defined(__GLIBC__) && !defined(ASSOC_SANITIZED)
__attribute__((used)) static any_function check_early(void)
{
    assoc_objc_check_runtime();
    return assoc_objc_check_runtime;
}

HIDDEN void assoc_objc_checked(void) __attribute__((ifunc("check_early")));
__attribute__((used)) static const any_function needs_resolving = assoc_objc_checked;
#endif
