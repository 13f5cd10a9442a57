#!/usr/bin/env bash
# With liburcu and libassoc in one private prefix, programs load that liburcu, however they were
# linked. It is a copy of the system's.
private=$PWD/private
mkdir -p "$private/lib/pkgconfig"
cp -a "$(pkg-config --variable=libdir liburcu-bp)"/liburcu-{bp,common}.so* "$private/lib"
sed "s|^libdir=.*|libdir=$private/lib|" "$(pkg-config --variable=pcfiledir liburcu-bp)/liburcu-bp.pc" \
    >"$private/lib/pkgconfig/liburcu-bp.pc"
cmake -S "$SOURCE" -B build -DCMAKE_{PREFIX_PATH,INSTALL_PREFIX}="$private" \
    -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=None -DASSOC_OBJC_RUNTIME=none
cmake --build build --target install

read -ra flags < <(PKG_CONFIG_PATH=$private/lib/pkgconfig pkg-config --cflags --libs assoc)
cc "$SOURCE/tests/package/header_user.c" "${flags[@]}"
cmake -S "$SOURCE/tests/package/find-package" -B user -Dassoc_DIR="$private/lib/cmake/assoc"
cmake --build user --target with_assoc with_assoc_static

for program in ./a.out user/with_assoc user/with_assoc_static; do
    $program
    ldd $program | grep liburcu >loaded
    diff /dev/null <(grep -vF "=> $private/lib/" loaded)
done
