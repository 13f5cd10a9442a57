# Finds liburcu's bp flavour as PkgConfig::ASSOC_URCU, and refuses one that the library cannot use.
include(CheckSymbolExists)
include(CMakePushCheckState)

find_package(PkgConfig REQUIRED)
pkg_check_modules(ASSOC_URCU IMPORTED_TARGET GLOBAL liburcu-bp>=0.13)
if(NOT ASSOC_URCU_FOUND)
  message(FATAL_ERROR "libassoc needs liburcu 0.13 or later, and pkg-config finds no such liburcu-bp.")
endif()

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_INCLUDES ${ASSOC_URCU_INCLUDE_DIRS})
check_symbol_exists(CONFIG_RCU_TLS urcu/config.h ASSOC_URCU_HAS_TLS)
cmake_pop_check_state()
if(NOT ASSOC_URCU_HAS_TLS)
  unset(ASSOC_URCU_HAS_TLS CACHE) # look again next time
  message(FATAL_ERROR "libassoc needs a liburcu with compiler TLS. The one in ${ASSOC_URCU_PREFIX} "
                      "has none: build it without --disable-compiler-tls.")
endif()
