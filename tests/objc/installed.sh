#!/usr/bin/env bash
# Installs the build into a scratch prefix, and builds and runs programs in each way a user may.
# usage: installed.sh BUILD_DIR LIBDIR
set -euo pipefail
here=$(realpath "$(dirname "$0")")
program=$here/early.m
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
lib=$prefix/$2
cmake --install "$1" --prefix "$prefix" >/dev/null
cd "$prefix"

read -ra objc_flags < <(gnustep-config --objc-flags)
read -ra base_libs < <(gnustep-config --base-libs)
gcc "${objc_flags[@]}" -Iinclude -c "$program"
link_and_run() {
    echo "linking with $*"
    gcc -Wl,--as-needed early.o "$@" "${base_libs[@]}" -o early
    ./early
}

link_and_run -L"$lib" -Wl,-rpath,"$lib" -lassoc-objc
read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --libs assoc-objc)
link_and_run "${flags[@]}"

echo "compiling files that import the runtime's header, and not ours"
export PKG_CONFIG_PATH=$lib/pkgconfig
read -ra cflags < <(pkg-config --cflags assoc-objc)
strict=(-Wall -Werror "$here/unchanged.m")
gcc "${cflags[@]}" "${strict[@]}" -fsyntax-only
for first in Foundation/NSObject.h Foundation/NSObjCRuntime.h; do
    gcc "${objc_flags[@]}" "${cflags[@]}" -include $first "${strict[@]}" -fsyntax-only
done
for standard in gnu++98 gnu++17; do
    gcc "${objc_flags[@]}" "${cflags[@]}" -x objective-c++ -std=$standard "${strict[@]}" -fsyntax-only
done

echo "mixing code built with release 0.1.0's header and with today's, in each language"
base=$(gnustep-config --variable=GNUSTEP_SYSTEM_HEADERS)
release=$here/../package/0.1.0
for language in c c++ objective-c objective-c++; do
    compile=(gcc -isystem "$base" -fexceptions -Wall -Wextra -Werror -x "$language" -c "$here/release_0_1.c")
    [[ $language == objective* ]] && compile+=(-fobjc-exceptions)
    [[ $language == *c ]] && compile+=(-std=gnu11)
    "${compile[@]}" -I"$release" -DSIDE=released -o released.o
    "${compile[@]}" "${cflags[@]}" -DSIDE=present -DWITH_MAIN -o present.o
    g++ released.o present.o "${flags[@]}" "${base_libs[@]}" -o mixed
    ./mixed
done

echo "linking with the runtime first, where no table of selectors is seen"
g++ released.o present.o -Wl,--no-as-needed -lobjc "${flags[@]}" "${base_libs[@]}" -o mixed
./mixed
gcc "${objc_flags[@]}" "${cflags[@]}" -std=gnu11 "$here/first_use.m" -Wl,--no-as-needed -lobjc "${flags[@]}" \
    "${base_libs[@]}" -o first_use
./first_use

echo "compiling without our macros for GNUstep Base 1.31.1, which does not declare the calls"
mkdir -p last/GNUstepBase
sed -E 's/(define\s+GNUSTEP_BASE_MINOR_VERSION\s+)[0-9]+/\131/' "$base/GNUstepBase/GSConfig.h" \
    >last/GNUstepBase/GSConfig.h
grep -qE 'MINOR_VERSION\s+31' last/GNUstepBase/GSConfig.h
compile=(gcc -Ilast "${objc_flags[@]}" "${cflags[@]}" -Werror=implicit-function-declaration -fsyntax-only)
"${compile[@]}" -x objective-c -std=gnu11 "$here/release_0_1.c"
"${compile[@]}" -x objective-c++ "$here/release_0_1.c"

echo "standing in for a later GNUstep Base, which comes first in the link order"
gcc -shared -fPIC "$here/later_base/calls.c" -o liblater.so
mkdir -p later/GNUstepBase
sed "/^#if\s*OBJC2RUNTIME/i #include \"$here/later_base/calls.h\"" \
    "$base/GNUstepBase/GSObjCRuntime.h" >later/GNUstepBase/GSObjCRuntime.h
grep -q calls.h later/GNUstepBase/GSObjCRuntime.h
with_later_base() {
    gcc -Ilater "${objc_flags[@]}" "$@" -Wl,--no-as-needed "$PWD/liblater.so" "${flags[@]}" \
        "${base_libs[@]}" -o later/program
    later/program
}
with_later_base -Iinclude "$program"
with_later_base "${cflags[@]}" "${strict[@]}"
with_later_base "${cflags[@]}" "${strict[@]}" -include Foundation/NSObject.h

echo "linking by find_package"
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(assoc REQUIRED)
foreach(library objc objc_static)
  add_executable(${library} early.o)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${library} assoc::${library})
  add_executable(unchanged_${library} unchanged.m)
  target_compile_options(unchanged_${library} PRIVATE -Wall -Werror)
  target_link_libraries(unchanged_${library} assoc::${library})
endforeach()
END
cp "$here/unchanged.m" .
cmake -B build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build >/dev/null
for built in build/{,unchanged_}objc{,_static}; do
    $built
done

echo "loading a second copy"
(ulimit -c 0 && LD_PRELOAD=$lib/libassoc-objc.so build/objc_static) 2>refusal && exit 1
grep 'loaded twice' refusal

echo "meeting a runtime that looks like libobjc2, and in which GNUstep Base cannot load"
gcc -shared -fPIC -x c - -o libother.so <<<'char __objc_load, __objc_exec_class;'
"$here/other_runtime.sh" "$lib/libassoc-objc.so" "$PWD/libother.so" 'the program uses libobjc2'

echo "comparing the exports with the header"
declared='^(?!static)[a-z][a-z ]+ \*?\K(assoc_)?objc_\w+(?=\()|^#define objc_\w+ \Kassoc_objc_\w+'
diff <(grep -oP "$declared" include/assoc/objc.h | sort -u) \
    <(nm -D --defined-only "$lib/libassoc-objc.so.0" | grep -v ' A \| __objc_' |
        sed -E 's/.* (.*)@@ASSOC_OBJC_.*/\1/' | sort)

rm "$lib"/libassoc*.so*
read -ra flags < <(pkg-config --static --libs assoc-objc)
link_and_run "${flags[@]}"
