/* Compiled as C and as C++. The numbers are part of the ABI that the baseline cannot see. */
#include <assoc/assoc.h>

#include <assert.h>

static_assert(ASSOC_ASSIGN == 0 && ASSOC_RETAIN_NONATOMIC == 1 && ASSOC_COPY_NONATOMIC == 3 &&
                  ASSOC_RETAIN == 01401 && ASSOC_COPY == 01403 && ASSOC_WEAK == 4 &&
                  ASSOC_SYSTEM == 0x10000,
              "a policy's number has changed");
static_assert(ASSOC_MANUAL_COLLECT == 1 && ASSOC_KEY_AS_CONTEXT == 2,
              "a flag's number has changed");

#if ASSOC_VERSION < 100
#error "the preprocessor cannot read the version"
#endif

int main(void)
{
    return assoc_version() == ASSOC_VERSION ? 0 : 1;
}
