#!/usr/bin/env bash
# A program on the other runtime runs without the library if it merely inherits LD_PRELOAD, and is
# refused if it asks for the library itself. This builds in the current directory.
# usage: other_runtime.sh LIBASSOC_OBJC OTHER_RUNTIME REFUSAL
set -euo pipefail
ours=$1 other=$2 refusal=$3
ulimit -c 0
build=(cc "$(dirname "$0")/bystander.c" -D_GNU_SOURCE "-Wl,--no-as-needed,-rpath,${ours%/*}" "$other" -ldl)
"${build[@]}" -o bystander
"${build[@]}" "$ours" -o linked
cc -shared -x c /dev/null -o libkept.so
kept=$PWD/libkept.so

# as_without PRELOAD WHAT_IS_LEFT. The parent is a shell that has the library.
as_without() {
    local parent=(sh -c 'echo input | "$@"' sh ./bystander 'two words' '')
    LD_PRELOAD=$2 "${parent[@]}" >expected
    LD_PRELOAD=$1 "${parent[@]}" | diff expected -
}
as_without "$ours" ''
as_without "$kept $ours.0:$kept" "$kept $kept"

cp bystander deleted
exec 3<deleted
rm deleted
LD_PRELOAD=$ours /proc/self/fd/3 <<<input | grep -Fx "libassoc-objc is absent"

refused() {
    "$@" 2>refusal </dev/null && exit 1
    grep -F "$refusal" refusal
}
refused ./linked
refused env LD_PRELOAD="$ours" ./linked
refused env LD_PRELOAD="$kept" LATE="$ours" ./bystander
