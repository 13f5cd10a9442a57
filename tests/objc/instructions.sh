#!/usr/bin/env bash
# Counts the instructions of a set and a get under each kind of key, with callgrind.
set -euo pipefail
if [[ $# != 1 || ! -x $1 ]]; then
    echo "usage: tests/objc/instructions.sh PATH/TO/objc_instructions" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
table=$(valgrind -q --tool=callgrind --zero-before=measure --dump-after=measure \
    --callgrind-out-file="$scratch/counts" "$1")
steps=50000
for ((cell = 1; ; cell++)); do
    [[ $table == *'#'* ]] || break
    total=$(sed -n 's/^totals: //p' "$scratch/counts.$cell")
    table=${table/'#'/$((total / steps))}
done
echo "$table"
