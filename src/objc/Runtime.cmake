# Looks for the runtime to serve. It sets ASSOC_OBJC_SERVES to libobjc2, to gcc or to nothing, with
# `runtime_headers` and `runtime_libraries` to build against.
include(CheckCSourceCompiles)
include(CMakePushCheckState)

set(ASSOC_OBJC_RUNTIME auto CACHE STRING "The runtime for libassoc-objc: libobjc2, gcc, auto or none")
set_property(CACHE ASSOC_OBJC_RUNTIME PROPERTY STRINGS auto libobjc2 gcc none)
if(NOT ASSOC_OBJC_RUNTIME MATCHES "^(auto|libobjc2|gcc|none)$")
  message(FATAL_ERROR "ASSOC_OBJC_RUNTIME is '${ASSOC_OBJC_RUNTIME}': say libobjc2, gcc, auto or none")
endif()

# Sets `problem` to the last argument, unless it is set already or the program builds.
function(require declarations statement complaint)
  if(problem)
    return()
  endif()
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_INCLUDES ${runtime_headers})
  set(CMAKE_REQUIRED_LIBRARIES ${runtime_libraries})
  check_c_source_compiles("#include <objc/runtime.h>
    ${declarations};
    int main(void) { ${statement}; }" ASSOC_OBJC_PROBE)
  cmake_pop_check_state()
  if(NOT ASSOC_OBJC_PROBE)
    set(problem "${complaint}" PARENT_SCOPE)
  endif()
  unset(ASSOC_OBJC_PROBE CACHE)
endfunction()

# The GNUstep Base that gnustep-config gives to programs, since a process with two crashes.
function(find_base result)
  execute_process(COMMAND gnustep-config --base-libs OUTPUT_VARIABLE flags ERROR_QUIET)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  list(FILTER flags INCLUDE REGEX "^-L")
  list(TRANSFORM flags REPLACE "^-L" "" OUTPUT_VARIABLE directories)
  find_library(assoc_base gnustep-base HINTS ${directories} NO_CACHE)
  cmake_path(GET assoc_base PARENT_PATH directory)
  if(NOT assoc_base OR directory IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    set(assoc_base -lgnustep-base)
  endif()
  set(${result} ${assoc_base} PARENT_SCOPE)
endfunction()

set(ASSOC_OBJC_SERVES "")
set(problem "")
if(ASSOC_OBJC_RUNTIME STREQUAL "none")
  return()
endif()

if(NOT ASSOC_OBJC_RUNTIME STREQUAL "gcc")
  find_path(ASSOC_LIBOBJC2_HEADERS objc/objc-arc.h)
  if(ASSOC_LIBOBJC2_HEADERS)
    find_library(ASSOC_LIBOBJC2_LIBRARY NAMES objc objc2 NAMES_PER_DIR
                 HINTS ${ASSOC_LIBOBJC2_HEADERS}/../lib)
    set(runtime_headers ${ASSOC_LIBOBJC2_HEADERS})
    set(runtime_libraries ${ASSOC_LIBOBJC2_LIBRARY})
    if(NOT runtime_libraries)
      set(problem "there is no libobjc.so to go with them. Name it in ASSOC_LIBOBJC2_LIBRARY")
    endif()
    require("enum { IS_DEFINED = __GNUSTEP_RUNTIME__ + 0 }" "return !objc_getClass(\"\")"
            "a program that uses them does not build with ${runtime_libraries}")
    require("void __objc_load(void *), objc_send_initialize(id)"
            "__objc_load(0), objc_send_initialize(0)"
            "${runtime_libraries} does not export __objc_load and objc_send_initialize. \
libassoc-objc needs libobjc2 2.2 or later")
    if(problem)
      # Look again next time, when there may be a better one.
      unset(ASSOC_LIBOBJC2_HEADERS CACHE)
      unset(ASSOC_LIBOBJC2_LIBRARY CACHE)
      message(FATAL_ERROR "libobjc2's headers are in ${runtime_headers}, but ${problem}. To build "
                          "without libobjc2, set ASSOC_OBJC_RUNTIME to gcc or none.")
    endif()
    set(ASSOC_OBJC_SERVES libobjc2)
    return()
  endif()
  set(absent "libobjc2 2.2 or later is not under CMAKE_PREFIX_PATH")
endif()

if(NOT ASSOC_OBJC_RUNTIME STREQUAL "libobjc2")
  # The runtime's headers are among gcc's own, which clang must not see: expose objc/ alone.
  find_file(ASSOC_OBJC_HEADERS include/objc PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES}
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(runtime_headers ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${runtime_headers})
  file(CREATE_LINK ${ASSOC_OBJC_HEADERS} ${runtime_headers}/objc SYMBOLIC)
  set(runtime_libraries -lobjc) # as flags, since a user may have a target named objc
  require("enum { IS_DEFINED = __GNU_LIBOBJC__ }" "return !objc_getClass(\"\")"
          "GCC's runtime is not installed (gobjc)")
  find_base(base)
  list(PREPEND runtime_libraries ${base})
  require("extern const char __objc_class_name_NSObject" "return __objc_class_name_NSObject"
          "GCC's runtime has no GNUstep Base to link with (libgnustep-base-dev)")
  if(NOT problem)
    set(ASSOC_OBJC_SERVES gcc)
    return()
  endif()
endif()

set(reasons ${absent} ${problem})
list(JOIN reasons ", and " reasons)
if(NOT ASSOC_OBJC_RUNTIME STREQUAL "auto")
  message(FATAL_ERROR "libassoc-objc cannot be built: ${reasons}.")
endif()
message(STATUS "libassoc-objc is skipped: ${reasons}")
