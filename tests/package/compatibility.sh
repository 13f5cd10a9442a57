#!/usr/bin/env bash
# Programs built against each release run unchanged. They are compiled with that release's headers,
# and linked with empty libraries that have its sonames and symbol versions. A release's programs
# use what it added, so those of the releases before it are built against it too.
read -ra foundation < <(gnustep-config --base-libs)
read -ra objc_flags < <(gnustep-config --objc-flags)

# versioned defined|undefined FILE... lists the symbols of the nodes that `nodes` matches.
versioned() {
    nm -D "--$1-only" "${@:2}" | grep -oP "\b(assoc|objc)_\w+@+ASSOC_(OBJC_)?($nodes)\$" |
        tr -s @ | sort -u
}

# run_users HEADERS LIBRARIES builds the programs so far, and runs them on today's libraries.
run_users() {
    local user
    for user in "${users[@]}"; do
        cc -I"$1" -c -o c.o "$user/user.c"
        gcc -I"$1" "${objc_flags[@]}" -c -o objc.o "$user/user.m"
        programs+=("./c_${#programs[@]}" "./objc_${#programs[@]}")
        cc -o "${programs[-2]}" c.o -L"$2" -lassoc
        gcc -o "${programs[-1]}" objc.o -L"$2" -lassoc-objc "${foundation[@]}"
        LD_LIBRARY_PATH=$PREFIX/lib "${programs[-2]}"
        LD_LIBRARY_PATH=$PREFIX/lib "${programs[-1]}"
    done
}

users=() programs=() nodes=
for version in 0.1 0.2; do
    release=$SOURCE/tests/package/$version.0
    users+=("$release")
    nodes+=${nodes:+|}$version
    for library in libassoc libassoc-objc; do
        sed -nE 's/^ *(\w+);$/void \1(void) {}/p' "$release/$library.map" |
            cc -x c -shared -o $library.so - -Wl,-soname,$library.so.0,--version-script="$release/$library.map"
        # A later call is under a later node, so the loader can refuse a library that is too old for it.
        diff <(versioned defined $library.so) <(versioned defined "$PREFIX/lib/$library.so")
    done
    run_users "$release" .
    diff <(versioned defined ./*.so) <(versioned undefined "${programs[@]}")
done

# Their source still builds with today's headers, too.
run_users "$PREFIX/include" "$PREFIX/lib"
