#!/usr/bin/env bash
# Each exported call has a well-formed man page that declares it, and is in its library's overview.
cd "$PREFIX/share/man/man3" || exit
mandoc -T lint -W warning ./*.3
for library in assoc assoc-objc; do
    overview=${library/-/_}.3
    calls=$(nm -D --defined-only --without-symbol-versions "$PREFIX/lib/lib$library.so" | grep -oP ' T \K(?!__objc_).*')
    for call in $calls; do
        # A second name of a call is explained in the overview.
        grep -E "^#define \w+ $call$" "$overview" && continue
        grep -E "^[a-z_ ]+[ *]$call\(" "$call.3"
        grep -Fx "#include <assoc/${library#*-}.h>" "$call.3"
        grep -F -- "-l${library/-/\\-}\\fR" "$call.3"
        grep -F ".BR $call (3)" "$overview"
    done
done

# A reflowed comment would run the header's labelled lines together.
diff /dev/null <(grep -E '(Status|Progress|Ordering|Callbacks|Messages):' ./*.3)
