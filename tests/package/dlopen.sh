#!/usr/bin/env bash
# With ASSOC_INITIAL_EXEC_TLS off, dlopen works in the two cases where the default build's cannot.
cmake -S "$SOURCE/tests/package/dlopen" -B . -DASSOC_INITIAL_EXEC_TLS=OFF
cmake --build . --target plugin load

# Halving sizes leave not a byte of the reserve.
hogs=()
for ((bytes = 65536; bytes; bytes /= 2)); do
    cc -x c -shared -fPIC -ftls-model=initial-exec -o "hog$bytes.so" - \
        <<<"static _Thread_local char room[$bytes]; char *hog(void) { return room; }"
    hogs+=("./hog$bytes.so")
done

only_works_when_off() {
    ./load ./libplugin.so "$@"
    LD_LIBRARY_PATH=$PREFIX/lib ./load ./libplugin.so "$@" 2>refusal && exit 1
    grep 'cannot allocate memory in static TLS block' refusal
}

LD_LIBRARY_PATH=$PREFIX/lib ./load ./libplugin.so
only_works_when_off after "${hogs[@]}"
only_works_when_off after-urcu
