/* Part of <assoc/objc.h>, on GCC's runtime. It declares Apple's own names, which remain if a
 * program undefines that header's macros. */
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

id objc_getAssociatedObject(id object, const void *key);
void objc_removeAssociatedObjects(id object);

/* From 1.31 on, GNUstep Base may have declared this one with another type. */
#if !defined(GNUSTEP_BASE_VERSION) ||                                                              \
    GNUSTEP_BASE_MAJOR_VERSION * 100 + GNUSTEP_BASE_MINOR_VERSION < 131
void objc_setAssociatedObject(id object, const void *key, id value, assoc_policy policy);
#endif

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
