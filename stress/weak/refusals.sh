#!/bin/sh
# assoc-weak refuses bad options, a false excuse, and an order that nothing shows a need for.
# usage: refusals.sh PROGRAM
set -u
program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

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

refuses 2 "see --help" --unknown
refuses 2 'unexpected argument' stray
refuses 2 'takes a number' --executions 0
refuses 2 'takes a number' --from 1x
refuses 2 'no scenario' --scenario unknown
refuses 2 "no site's name" --weaken unknown
refuses 2 'at most one' --as-written --excused
refuses 2 'every scenario' --record --scenario first-set
refuses 2 "$scratch/missing" --orders "$scratch/missing"
echo nonsense >"$scratch/hints"
refuses 2 'hints:1: expected' --orders "$scratch/hints"

refuses 1 'to replay: assoc-weak --excused' --excused --weaken 'cas(' --scenario first-set
refuses 1 'Add one that does' --orders /dev/null --executions 1
