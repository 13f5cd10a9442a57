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
    ./a.out 2>refusal && exit 1
    grep "$1" refusal
}

link "$runtime"
served_by libobjc2
LD_PRELOAD=$lib/libassoc-objc.so served_by libassoc-objc

read -ra flags < <(pkg-config --libs assoc-objc)
link -Wl,--as-needed "${flags[@]}"
served_by libassoc-objc

link "$runtime" "${flags[@]}"
refused_with 'before -lobjc'

# The symbol that gives GCC's runtime away.
"$clang" -shared -fPIC -x c - -o libother.so <<<'char __objc_runtime_mutex;'
link "${flags[@]}" "$PWD/libother.so"
refused_with "the program uses GCC's"

rm "$lib"/libassoc*.so*
read -ra flags < <(pkg-config --static --libs assoc-objc)
link "${flags[@]}"
served_by libassoc-objc
