#!/usr/bin/env bash
# The four Debian packages hold what is installed, each file once. They declare what they need, and
# the C ones work without the Objective-C ones. They are only ever unpacked, never installed.
cpack -G DEB --config "$BUILD/CPackConfig.cmake" -B .
packages=(libassoc0 libassoc-dev libassoc-objc0 libassoc-objc-dev)
version=$(PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig pkg-config --modversion assoc)

field() {
    dpkg-deb --field "$1"_*.deb "$2"
}
dependencies() {
    field "$1" Depends | sed 's/, /\n/g; s/ ([^=][^)]*)//g' | sort -u
}
files() {
    find "$@" ! -type d -printf '%P\n' | sort
}

for package in "${packages[@]}"; do
    dpkg-deb --raw-extract "$package"_*.deb "$package"
    [[ $(ls "$package") == $'DEBIAN\nusr' ]]
    [[ $(field "$package" Maintainer) == 'test <test@example.invalid>' ]]
    [[ $(field "$package" Replaces) == 'libassoc (<< 0.2.0)' ]]
done
[[ $(field libassoc-objc-dev Provides) == "libassoc (= $version)" ]]
diff <(files "$PREFIX") <(files "${packages[@]/%//usr}")
diff /dev/null <(files libassoc0/usr libassoc-dev/usr | grep objc)

# A library's package holds that library alone, and depends on the packages of those that it loads.
# Debian has every user of GNUstep Base depend on gnustep-base-runtime too.
check_library() {
    local library=$1 others=("${@:2}")
    printf 'lib/%s\n' "$library.so.0" "$library.so.$version" | diff - <(files "${library}0/usr")
    grep ldconfig "${library}0/DEBIAN/postinst"
    grep -xF "$library 0 ${library}0 (>= $version)" "${library}0/DEBIAN/shlibs"
    {
        printf '%s\n' "${others[@]}" | sed '/^$/d'
        objdump -p "${library}0/usr/lib/$library.so.0" |
            awk '$1 == "NEEDED" && $2 !~ /^libassoc/ { print "*/" $2 }' | xargs dpkg-query --search |
            grep -E " (/usr)?/lib(/$(cc -print-multiarch))?/[^/]*$" | cut -d: -f1
    } | sort -u | diff - <(dependencies "${library}0")
}
check_library libassoc
check_library libassoc-objc "libassoc0 (= $version)" gnustep-base-runtime
printf '%s\n' "libassoc0 (= $version)" liburcu-dev | sort | diff - <(dependencies libassoc-dev)
printf '%s\n' {libassoc-dev,libassoc-objc0}" (= $version)" libgnustep-base-dev | sort |
    diff - <(dependencies libassoc-objc-dev)

mkdir root
cp -a libassoc0/usr libassoc-dev/usr root
grep -x prefix=/usr root/usr/lib/pkgconfig/assoc.pc
read -ra flags < <(PKG_CONFIG_PATH=root/usr/lib/pkgconfig pkg-config --cflags --libs \
    --define-variable=prefix="$PWD/root/usr" assoc)
[[ ${flags[*]} != *rpath* ]]
cc "$SOURCE/tests/package/header_user.c" "${flags[@]}"
LD_LIBRARY_PATH=libassoc0/usr/lib ./a.out
cmake -S "$SOURCE/tests/package/find-package" -B build -DCMAKE_PREFIX_PATH="$PWD/root/usr"
cmake --build build --target with_assoc
build/with_assoc
