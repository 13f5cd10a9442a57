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

# With no usable runtime, the C library is still built, unless a runtime was asked for.
rm -r mock build
mkdir unusable
echo '#error' >unusable/runtime.h
configure -DASSOC_OBJC_HEADERS="$PWD/unusable"
grep -E 'libassoc-objc is skipped: libobjc2 .* is not installed \(gobjc\)' said
configure -DASSOC_OBJC_RUNTIME=libobjc2 && exit 1
grep -F 'cannot be built: libobjc2 2.2 or later is not under CMAKE_PREFIX_PATH' said
