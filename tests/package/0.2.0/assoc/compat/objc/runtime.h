/* GCC's <objc/runtime.h> with associated objects added, as code written for Apple expects.
 * pkg-config and the CMake targets put this directory on the include path.
 *
 * GNUstep Base's GSObjCRuntime.h includes this file twice, and after release 1.31.1 it declares the
 * same calls in between. Ours have to come second, so they wait for the second time. */
#pragma GCC system_header
#include_next <objc/runtime.h>

#ifndef __GSObjCRuntime_h_GNUSTEP_BASE_INCLUDE
#include <assoc/objc.h>
#elif !defined(ASSOC_OBJC_BASE_HAS_BEGUN)
#define ASSOC_OBJC_BASE_HAS_BEGUN
#else
#define ASSOC_OBJC_INSIDE_BASE
#include <assoc/objc.h>
#undef ASSOC_OBJC_INSIDE_BASE
#endif
