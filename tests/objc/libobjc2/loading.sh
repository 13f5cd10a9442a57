#!/usr/bin/env bash
# Installs the build into a scratch prefix, and brings it into a program in each way, right or wrong.
# usage: loading.sh BUILD_DIR LIBDIR CLANG LIBOBJC2_LIBRARY
set -euo pipefail
here=$(realpath "$(dirname "$0")")
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
lib=$prefix/$2 clang=$3 runtime=$4
cmake --install "$1" --prefix "$prefix" >/dev/null
cd "$prefix"
ulimit -c 0
export PKG_CONFIG_PATH=$lib/pkgconfig LD_LIBRARY_PATH=${runtime%/*}

read -ra flags < <(pkg-config --cflags assoc-objc)
"$clang" -fobjc-runtime=gnustep-2.0 "${flags[@]}" -c "$here"/{root,unchanged}.m
link() {
    "$clang" root.o unchanged.o "$@"
}
served_by() {
    ./a.out >served
    grep -x "$1" served
}
refused_with() {
    ./a.out "${@:2}" 2>refusal && exit 1
    grep "$1" refusal
}

link "$runtime"
served_by libobjc2
LD_PRELOAD=$lib/libassoc-objc.so served_by libassoc-objc

read -ra flags < <(pkg-config --libs assoc-objc)
link -Wl,--as-needed "${flags[@]}"
served_by libassoc-objc

link "$runtime" -Wl,--no-as-needed "${flags[@]}"
served_by libobjc2

# Only a library links libassoc-objc: a shared one, or a static copy that it keeps to itself.
read -ra cflags < <(pkg-config --cflags assoc-objc)
read -ra urcu < <(pkg-config --libs liburcu-bp)
compile=("$clang" -fobjc-runtime=gnustep-2.0 -fblocks -fPIC "${cflags[@]}")
"${compile[@]}" -c "$here"/{root,guest,application}.m
"$clang" -shared root.o guest.o -o libshared.so "${flags[@]}"
"$clang" -shared root.o guest.o -o libstatic.so "$lib"/libassoc{-objc,}.a "${urcu[@]}" "$runtime" \
    -Wl,--exclude-libs,ALL
for guest in "$PWD"/lib{shared,static}.so; do
    "$clang" application.o -Wl,--no-as-needed "$runtime" "$guest"
    ./a.out instance class
    refused_with 'is a block on the heap' block
    refused_with 'is a class made at run time' made-class
done
LD_PRELOAD=$lib/libassoc-objc.so refused_with 'loaded twice'
"$clang" application.o -Wl,--no-as-needed "$runtime" "$PWD/libshared.so"
LD_PRELOAD=$lib/libassoc-objc.so ./a.out instance class block made-class

# The symbol that gives GCC's runtime away.
"$clang" -shared -fPIC -x c - -o libother.so <<<'char __objc_runtime_mutex;'
"$here/../other_runtime.sh" "$lib/libassoc-objc.so" "$PWD/libother.so" "the program uses GCC's"

rm "$lib"/libassoc*.so*
read -ra flags < <(pkg-config --static --libs assoc-objc)
link "${flags[@]}"
served_by libassoc-objc
