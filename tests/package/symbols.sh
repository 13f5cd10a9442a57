#!/usr/bin/env bash
# The shared library has its soname and exports the header's calls, versioned, and nothing else.
# The static libraries define no name that a host could also be using.
readelf -d "$PREFIX/lib/libassoc.so" >dynamic
grep -E 'SONAME.*\[libassoc\.so\.0\]' dynamic
grep NODELETE dynamic

cc -E -P "$PREFIX/include/assoc/assoc.h" | grep -oP '\bassoc_\w+(?=\()' | sort >declared
nm -D --defined-only "$PREFIX/lib/libassoc.so" | awk '$2 != "A" { print $3 }' >exported
sed -n 's/@@ASSOC_[0-9.]*$//p; t; s/^/unversioned /p' exported | sort | diff declared -

# The compiler's own names, such as DW.ref.__gcc_personality_v0, are not C identifiers.
nm --extern-only --defined-only --format=just-symbols "$PREFIX"/lib/libassoc*.a >archived
grep -x assoc_set archived
diff /dev/null <(grep -vE '^assoc_|^objc_.*AssociatedObjects?$|^__objc_register_selectors_from_module$|\.|^$' archived)
