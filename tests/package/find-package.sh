#!/usr/bin/env bash
# find_package gives both libraries, with no pkg-config, from an installation that has been moved.
cp -a "$PREFIX" moved
cmake -S "$SOURCE/tests/package/find-package" -B build -DCMAKE_PREFIX_PATH="$PWD/moved" \
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DPKG_CONFIG_EXECUTABLE=/bin/false
cmake --build build
build/with_assoc
build/with_assoc_static
ldd build/with_assoc | grep -F "$PWD/moved/lib/libassoc.so.0"
diff /dev/null <(ldd build/with_assoc_static | grep libassoc)

# A static copy inside a host's plugin must pin that plugin, whose code the reclaimer runs.
readelf -d build/libplugin.so | grep NODELETE

cmake -S "$SOURCE/tests/package/find-package" -B too-new -DCMAKE_PREFIX_PATH="$PWD/moved" \
    -DWANTED=99 2>refusal && exit 1
grep 'requested version "99"' refusal
