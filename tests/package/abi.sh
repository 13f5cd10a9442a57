#!/usr/bin/env bash
# The public ABI equals the baselines. Internal types, source locations and paths are not recorded.
baselines=$SOURCE/tests/package

for library in libassoc libassoc-objc; do
    abidw --headers-dir "$PREFIX/include/assoc" --drop-private-types --exported-interfaces-only \
        --drop-undefined-syms --no-architecture --no-elf-needed --no-corpus-path \
        --no-comp-dir-path --no-show-locs --short-locs --no-parameter-names --type-id-style hash \
        --out-file $library.abi "$PREFIX/lib/$library.so"
    # A symbol that has lost its debug information would be compared by name alone.
    # Aliases share an address, and count once.
    functions=$(nm -D --defined-only "$PREFIX/lib/$library.so" | awk '$2 != "A" && !seen[$1]++' | wc -l)
    [[ $functions == $(grep -c '<function-decl ' $library.abi) ]]
done

# Nothing of the last release has changed or gone. Its files are never refreshed.
for present in *.abi; do
    abidiff --no-added-syms "$baselines/0.2.0/$present" "$present"
done

if [[ ${NEW_BASELINES:-} ]]; then
    exec cp ./*.abi "$NEW_BASELINES"
fi

# "Harmless" changes count too: a new call or status belongs in the baseline from then on.
for present in *.abi; do
    abidiff --harmless "$baselines/$present" "$present"
done

# The check sees through to the types: moving a member of assoc_config is reported.
sed "s/layout-offset-in-bits='640'/layout-offset-in-bits='704'/" libassoc.abi >moved.abi
for baseline in "$baselines"/{,0.2.0/}libassoc.abi; do
    abidiff --no-added-syms "$baseline" moved.abi >report && exit 1
    grep "flags' offset changed" report
done
