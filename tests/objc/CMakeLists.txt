# A native compiler takes .m and .mm files under CMake's rules for C and C++: gcc for its own
# runtime, and clang for libobjc2. No runtime is instrumented, so a sanitizer would add nothing true.
if(ASSOC_SANITIZED OR CMAKE_CROSSCOMPILING OR ASSOC_OBJC_RUNTIME STREQUAL "none")
  return()
endif()
set(runtime "")
if(TARGET assoc_objc)
  get_target_property(runtime assoc_objc_objects ASSOC_OBJC_SERVES)
endif()

# Debian has no package of libobjc2, so this is a skip under CI too.
function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND sh -c [[echo "$0"; exit 77]] ${reason})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

function(ask_gnustep option result)
  execute_process(COMMAND gnustep-config ${option} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

if(runtime STREQUAL "libobjc2" AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
  set(language -fexceptions -fobjc-exceptions -fobjc-runtime=gnustep-2.0 -fblocks)
  add_subdirectory(libobjc2)
  ask_gnustep(--objc-flags flags)
  if(NOT flags MATCHES "-fobjc-runtime=gnustep-2")
    add_skipped_test(objc.behaviour "gnustep-config names no GNUstep Base built for libobjc2")
    return()
  endif()
else()
  add_skipped_test(objc.libobjc2 "it needs libobjc2 under CMAKE_PREFIX_PATH, and CC=clang")
  if(runtime STREQUAL "libobjc2" OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
    return()
  elseif(NOT runtime)
    include(${PROJECT_SOURCE_DIR}/cmake/MissingHost.cmake)
    add_missing_host_test(objc.behaviour "GNUstep Base or gobjc")
    return()
  endif()
  set(language -fexceptions -fobjc-exceptions -fconstant-string-class=NSConstantString)
  set_source_files_properties(cxx.mm PROPERTIES COMPILE_OPTIONS -fobjc-call-cxx-cdtors)
endif()

ask_gnustep(--variable=GNUSTEP_SYSTEM_HEADERS headers)
ask_gnustep(--variable=GNUSTEP_SYSTEM_LIBRARIES libraries)
find_library(base gnustep-base HINTS ${libraries} NO_CACHE REQUIRED)
add_library(objc_foundation INTERFACE)
target_include_directories(objc_foundation SYSTEM INTERFACE ${headers}
                           ${PROJECT_BINARY_DIR}/src/objc/include)
target_include_directories(objc_foundation INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(objc_foundation INTERFACE ${language})
target_link_libraries(objc_foundation INTERFACE ${base})

# All that a program needs. The manual's snippets use it too.
add_library(assoc_objc_program INTERFACE)
target_link_libraries(assoc_objc_program INTERFACE assoc::objc objc_foundation)

add_executable(objc_tests support.m policies.m keys.m deallocation.m exceptions.m threads.m
               extensions.m cxx.mm)
target_link_libraries(objc_tests PRIVATE assoc_objc_program cmocka)
add_test(NAME objc.behaviour COMMAND objc_tests)
set_tests_properties(objc.behaviour PROPERTIES TIMEOUT 120)

add_executable(objc_first_use first_use.m)
target_link_libraries(objc_first_use PRIVATE assoc_objc_program)
add_test(NAME objc.first_use COMMAND objc_first_use)
set_tests_properties(objc.first_use PROPERTIES TIMEOUT 120)

if(runtime STREQUAL "gcc")
  add_test(NAME objc.installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh
                                       ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(objc.installed PROPERTIES TIMEOUT 120)

  # objc.installed runs it. This gives it a compile command, for the linters.
  add_library(objc_release_0_1 OBJECT release_0_1.c)
  target_compile_definitions(objc_release_0_1 PRIVATE WITH_MAIN)
  target_include_directories(objc_release_0_1 SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/src/objc/include)
  target_link_libraries(objc_release_0_1 PRIVATE assoc::objc)

  add_executable(objc_unchanged unchanged.m)
  target_link_libraries(objc_unchanged PRIVATE assoc_objc_program)
  add_test(NAME objc.unchanged COMMAND objc_unchanged)

  add_executable(objc_instructions instructions.m)
  target_link_libraries(objc_instructions PRIVATE assoc_objc_program)

  add_executable(objc_dealloc_cost dealloc_cost.m)
  target_compile_definitions(objc_dealloc_cost PRIVATE
                             ASSOC_OBJC_LIBRARY="$<TARGET_FILE:assoc_objc>")
  target_link_libraries(objc_dealloc_cost PRIVATE objc_foundation objc ${CMAKE_DL_LIBS})
  add_dependencies(objc_dealloc_cost assoc_objc)
endif()
