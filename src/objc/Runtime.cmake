# Looks for the runtime to serve. It sets ASSOC_OBJC_SERVES to libobjc2, to gcc or to nothing, with
# `runtime_headers` and `runtime_libraries` to build against.
include(CheckCSourceCompiles)
include(CMakePushCheckState)

set(ASSOC_OBJC_RUNTIME auto CACHE STRING "The runtime for libassoc-objc: libobjc2, gcc or auto")
set_property(CACHE ASSOC_OBJC_RUNTIME PROPERTY STRINGS auto libobjc2 gcc)
if(NOT ASSOC_OBJC_RUNTIME MATCHES "^(auto|libobjc2|gcc)$")
  message(FATAL_ERROR "ASSOC_OBJC_RUNTIME is '${ASSOC_OBJC_RUNTIME}': say libobjc2, gcc or auto")
endif()

# Takes the runtime `name` if a program with its header's `macro` and its `symbol` links.
function(try_runtime name macro symbol)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_INCLUDES ${runtime_headers})
  set(CMAKE_REQUIRED_LIBRARIES ${runtime_libraries})
  check_c_source_compiles("
    #include <objc/runtime.h>
    #ifndef ${macro}
    #error
    #endif
    extern const char ${symbol};
    int main(void) { return ${symbol}; }" ASSOC_HAVE_RUNTIME_${name})
  cmake_pop_check_state()
  if(ASSOC_HAVE_RUNTIME_${name})
    set(ASSOC_OBJC_SERVES ${name} PARENT_SCOPE)
  else()
    unset(ASSOC_HAVE_RUNTIME_${name} CACHE) # look again next time
  endif()
endfunction()

set(ASSOC_OBJC_SERVES "")
if(NOT ASSOC_OBJC_RUNTIME STREQUAL "gcc")
  find_path(ASSOC_LIBOBJC2_HEADERS objc/objc-arc.h)
  if(ASSOC_LIBOBJC2_HEADERS)
    find_library(ASSOC_LIBOBJC2_LIBRARY NAMES objc objc2 NAMES_PER_DIR
                 HINTS ${ASSOC_LIBOBJC2_HEADERS}/../lib)
  endif()
  if(ASSOC_LIBOBJC2_LIBRARY)
    set(runtime_headers ${ASSOC_LIBOBJC2_HEADERS})
    set(runtime_libraries ${ASSOC_LIBOBJC2_LIBRARY})
    try_runtime(libobjc2 __GNUSTEP_RUNTIME__ __objc_load)
  endif()
endif()

if(NOT ASSOC_OBJC_SERVES AND NOT ASSOC_OBJC_RUNTIME STREQUAL "libobjc2")
  # The runtime's headers are among gcc's own, which clang must not see: expose objc/ alone.
  find_file(ASSOC_OBJC_HEADERS include/objc PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES}
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(runtime_headers ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${runtime_headers})
  file(CREATE_LINK ${ASSOC_OBJC_HEADERS} ${runtime_headers}/objc SYMBOLIC)
  set(runtime_libraries -lgnustep-base -lobjc) # as flags, since a user may have a target named objc
  try_runtime(gcc __GNU_LIBOBJC__ __objc_class_name_NSObject)
endif()

if(NOT ASSOC_OBJC_SERVES)
  set(needs "libobjc2 2.0 or later (see CMAKE_PREFIX_PATH), or gobjc and libgnustep-base-dev")
  if(NOT ASSOC_OBJC_RUNTIME STREQUAL "auto")
    message(FATAL_ERROR "The runtime ${ASSOC_OBJC_RUNTIME} is missing: libassoc-objc needs ${needs}")
  endif()
  message(STATUS "libassoc-objc is skipped: it needs ${needs}")
endif()
