/* A whole program that knows only libobjc2. It sets in +load, and prints who served it. */
#include "root.h"

#include <stdio.h>

@interface Early : Root
@end
@implementation Early
+ (void)load
{
    id owner = [Root new], value = [Root new];
    objc_setAssociatedObject(owner, _cmd, value, OBJC_ASSOCIATION_RETAIN);
    objc_release(value);
    puts(*(Class *)owner == object_getClass(owner) ? "libassoc-objc" : "libobjc2");
    objc_release(owner);
}
@end

int main(void)
{
    return live != 0;
}
