#!/bin/sh
# assoc-weak refuses bad options, a faulty mark, a false excuse and a missing one.
# usage: refusals.sh PROGRAM SOURCES
set -u
program=$1 sources=$2
edited=$(mktemp -d)
trap 'rm -rf "$edited"' EXIT

refuses() {
    status=$1 message=$2
    shift 2
    output=$("$program" "$@" 2>&1)
    case $?:$output in
    "$status":*"$message"*) ;;
    *)
        echo "assoc-weak $*: expected status $status and \"$message\", got: $output" >&2
        exit 1
        ;;
    esac
}

# Edits a copy of the tables' sources. No line may move.
refuses_edit() {
    cp -r "$sources/." "$edited"
    find "$edited/table" -name '*.[ch]' -exec sed -i "$1" {} +
    message=$2
    shift 2
    refuses 1 "$message" --sources "$edited" "$@"
}

refuses 2 "see --help" --unknown
refuses 2 'unexpected argument' stray
refuses 2 'takes a number' --executions 0
refuses 2 'takes a number' --from 1x
refuses 2 'no scenario' --scenario unknown
refuses 2 "no site's name" --weaken unknown
refuses 2 'at most one' --as-written --excused
refuses 2 'every scenario' --record --scenario first-set
refuses 2 "$edited/missing" --orders "$edited/missing"
refuses 2 "$edited/missing" --sources "$edited/missing"
echo nonsense >"$edited/hints"
refuses 2 'hints:1: expected' --orders "$edited/hints"

refuses_edit 's|^#include.*|& /* Relaxed would do: it is no access. */|' 'covers no ordered access'
refuses_edit 's|cas(.*;$|& /* Relaxed would do. */|' 'give the reason'
refuses_edit 's|^ .*[ (!]cas(.*[^/]$|& /* Relaxed would do: a false claim. */|' \
    'to replay: assoc-weak --excused' --excused --scenario first-set
refuses_edit 's|would do||' 'no scenario needs' --executions 1
