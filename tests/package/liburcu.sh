#!/usr/bin/env bash
# Configure refuses a liburcu that is too old or has no compiler TLS, and takes it once mended.
# The liburcu is the system's, but for the version that it claims and its config.h.
mkdir -p include/urcu
config=$(pkg-config --variable=includedir liburcu-bp)/urcu/config.h

# configure VERSION EDIT
configure() {
    sed "s/^Version:.*/Version: $1/; s|^Cflags:|& -I$PWD/include|" \
        "$(pkg-config --variable=pcfiledir liburcu-bp)/liburcu-bp.pc" >liburcu-bp.pc
    sed "$2" "$config" >include/urcu/config.h
    PKG_CONFIG_PATH=$PWD cmake -S "$SOURCE" -B build &>output
}

configure 0.12.2 '' && exit 1
grep 'needs liburcu 0.13 or later' output
configure 0.13.0 '/define CONFIG_RCU_TLS/d' && exit 1
grep 'needs a liburcu with compiler TLS' output
configure 0.13.0 ''
