#!/usr/bin/env bash
# Configure takes the runtime that it finds, or says why not. Debian has no libobjc2, so a mock has
# the header and the functions that configure looks for, exported as libobjc2 exports them.
mkdir -p mock/include/objc mock/lib
touch mock/include/objc/objc-arc.h
printf '%s\n' '#define __GNUSTEP_RUNTIME__' 'typedef void *id;' 'id objc_getClass(const char *);' \
    >mock/include/objc/runtime.h

mock_exports() {
    printf 'void %s(void) {}\n' "$@" |
        cc -x c -shared -fPIC -fvisibility=protected -o mock/lib/libobjc.so -
}
configure() {
    local status=0
    cmake -S "$SOURCE" -B build -DCMAKE_PREFIX_PATH="$PWD/mock" "$@" &>output || status=$?
    tr -s ' \n' ' ' <output >said
    return $status
}

mock_exports objc_getClass __objc_load
configure && exit 1
grep -F "$PWD/mock/lib/libobjc.so does not export" said
grep -F 'needs libobjc2 2.2 or later' said
mock_exports unrelated
configure && exit 1
grep -F 'a program that uses them does not build' said

configure -DASSOC_OBJC_RUNTIME=gcc
grep -F 'serves the runtime: gcc' said
configure -DASSOC_OBJC_RUNTIME=none
grep -F libassoc-objc said && exit 1

mock_exports objc_getClass __objc_load objc_send_initialize
configure -DASSOC_OBJC_RUNTIME=auto
grep -F 'serves the runtime: libobjc2' said

# On GCC's runtime, the library loads the Base that gnustep-config gives to programs.
mkdir -p gnustep/bin gnustep/lib
cc -x c -shared -fPIC -Wl,-soname,libgnustep-base.so.99 -o gnustep/lib/libgnustep-base.so.99 - \
    <<<'char __objc_class_name_NSObject;'
ln -s libgnustep-base.so.99 gnustep/lib/libgnustep-base.so
printf '#!/bin/sh\necho -pthread -L/absent -L%s -lgnustep-base -lobjc\n' "$PWD/gnustep/lib" \
    >gnustep/bin/gnustep-config
chmod +x gnustep/bin/gnustep-config
PATH=$PWD/gnustep/bin:$PATH configure -DASSOC_OBJC_RUNTIME=gcc -DCMAKE_BUILD_TYPE=Debug
cmake --build build
cmake --install build --prefix installed
ldd installed/lib*/libassoc-objc.so | grep gnustep-base >loaded
[[ $(<loaded) == *"$PWD/gnustep/lib/libgnustep-base.so.99"* && $(wc -l <loaded) == 1 ]]

# With no usable runtime, the C library is still built, unless a runtime was asked for.
rm -r mock build
mkdir unusable
echo '#error' >unusable/runtime.h
configure -DASSOC_OBJC_HEADERS="$PWD/unusable"
grep -E 'libassoc-objc is skipped: libobjc2 .* is not installed \(gobjc\)' said
configure -DASSOC_OBJC_RUNTIME=libobjc2 && exit 1
grep -F 'cannot be built: libobjc2 2.2 or later is not under CMAKE_PREFIX_PATH' said
