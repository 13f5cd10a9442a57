add_library(test_basics STATIC check.c dice.c flags.c)
target_include_directories(test_basics PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_compile_options(test_basics PUBLIC -fexceptions)

add_library(assoc_history STATIC history/check.c history/model.c history/print.c)
target_link_libraries(assoc_history PUBLIC test_basics)

# It names no library, so each program links the one that it checks.
add_library(test_runtime OBJECT runtime/call.c runtime/callbacks.c runtime/ledger.c)
target_link_libraries(test_runtime PUBLIC assoc_history)

add_library(test_support STATIC host.c stops.c threading.c workload.c)
target_link_libraries(test_support PUBLIC test_runtime Threads::Threads)
set_target_properties(test_basics assoc_history test_runtime test_support
                      PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The library with tiny tables, and its assertions, for real threads.
set(tiny_options -UNDEBUG -include ${CMAKE_CURRENT_SOURCE_DIR}/tiny_tuning.h CACHE INTERNAL "")
add_library(assoc_tiny OBJECT ${ASSOC_SOURCES})
target_link_libraries(assoc_tiny PRIVATE assoc_build_flags)
target_compile_options(assoc_tiny PRIVATE ${tiny_options})
target_link_options(assoc_tiny INTERFACE LINKER:--require-defined=assoc_broken_invariant)

# add_scheduled_library(NAME TYPE OPTION...) builds the library for a scheduler: with tiny tables,
# with its atomics reported, and on the fake system. The options are for the library's own sources.
function(add_scheduled_library name type)
  set(support ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(sources ${ASSOC_SOURCES})
  list(FILTER sources EXCLUDE REGEX "/(reaper|memory/(grace|locks|membarrier|os|pace))\\.c$")
  list(APPEND sources ${support}/fake/brief_heap.c)
  add_library(${name} ${type} ${sources} ${support}/fake/system.c)
  target_link_libraries(${name} PUBLIC assoc_build_flags)
  target_include_directories(${name} PUBLIC ${support})
  target_compile_definitions(${name} PUBLIC ASSOC_CHECKED_ATOMICS)
  set(options -O1 -UNDEBUG -include ${support}/fake/redirect.h -include ${support}/tiny_tuning.h)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${options};${ARGN}")
endfunction()
