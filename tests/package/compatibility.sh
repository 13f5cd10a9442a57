#!/usr/bin/env bash
# Programs built against release 0.1.0 run unchanged. They are compiled with that release's headers,
# and linked with empty libraries that have its sonames and symbol versions.
release=$SOURCE/tests/package/0.1.0

# versioned defined|undefined FILE... lists the symbols of a 0.1 node.
versioned() {
    nm -D "--$1-only" "${@:2}" | grep -oP '\w+@+ASSOC_(OBJC_)?0\.1$' | tr -s @ | sort -u
}

for library in libassoc libassoc-objc; do
    sed -nE 's/^ *(\w+);$/void \1(void) {}/p' "$release/$library.map" |
        cc -x c -shared -o $library.so - -Wl,-soname,$library.so.0,--version-script="$release/$library.map"
    # A later call is under a later node, so the loader can refuse a library that is too old for it.
    diff <(versioned defined $library.so) <(versioned defined "$PREFIX/lib/$library.so")
done

read -ra foundation < <(gnustep-config --base-libs)
read -ra objc_flags < <(gnustep-config --objc-flags)
cc -I"$release" -c -o c_user.o "$release/user.c"
gcc -I"$release" "${objc_flags[@]}" -c -o objc_user.o "$release/user.m"
cc -o c_user c_user.o -L. -lassoc
gcc -o objc_user objc_user.o -L. -lassoc-objc "${foundation[@]}"
diff <(versioned defined ./*.so) <(versioned undefined c_user objc_user)

LD_LIBRARY_PATH=$PREFIX/lib ./c_user
LD_LIBRARY_PATH=$PREFIX/lib ./objc_user
