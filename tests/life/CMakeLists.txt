pkg_check_modules(host_urcu REQUIRED IMPORTED_TARGET liburcu-bp)

add_library(life_support STATIC lives.c process.c)
target_link_libraries(life_support PUBLIC test_support PkgConfig::host_urcu)
set_target_properties(life_support PROPERTIES POSITION_INDEPENDENT_CODE ON)

set(large "backlog_is_bounded|replace_nothing|a_huge_record|5000_idle|huge_page|30000|10_million|_trims|static_tls|under_a_backlog|256_sleeping|more_seldom")
set(unsupported "^$")
if(ASSOC_TSAN OR ASSOC_ASAN)
  # Their runtimes may be locked in a child, may have threads that outlive the last pthread_exit,
  # remember every thread that ever ran, let go of one during its last destructors, put off signals,
  # lose track of fibers and make system calls of their own. The largest inputs would take them too long.
  set(unsupported "^M4_|pthread_exit|short_lived|last_round|^C7_|fiber|a_filter|${large}")
elseif(CMAKE_CROSSCOMPILING)
  # qemu-user 7.2 aborts when a child starts a thread, its own memory grows with each thread, and it
  # has no seccomp.
  set(unsupported "^M4_(fork_|a_child|a_h)|^C7_a_fork|short_lived|a_filter|${large}")
endif()

# add_scenarios(PROGRAM LIBRARY SOURCE...) makes a test of each SCENARIO in the sources.
function(add_scenarios program library)
  add_executable(${program} main.c ${ARGN})
  target_link_libraries(${program} PRIVATE life_support test_support ${library})
  add_dependencies(core_tests ${program})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  string(REGEX MATCH "_static" suffix ${library})
  foreach(source IN LISTS ARGN)
    file(READ ${source} text)
    string(REGEX MATCHALL "\nSCENARIO[A-Z_]*\\([^,)]+" scenarios "${text}")
    list(TRANSFORM scenarios REPLACE ".*\\([ \n]*" "")
    list(FILTER scenarios EXCLUDE REGEX "${unsupported}")
    foreach(scenario IN LISTS scenarios)
      add_core_test(life.${scenario}${suffix} ${program} ${scenario})
    endforeach()
  endforeach()
endfunction()

add_scenarios(life_tests assoc backlog.c fiber.c filter.c fork.c fork_handlers.c manners.c moves.c
              reclaimer.c sandbox.c signals.c threads.c urcu_host.c waits.c)
if(ASSOC_ASAN)
  add_scenarios(life_leaks assoc leaks.c)
endif()
add_scenarios(life_wrapped assoc_static filter.c fork_handlers.c hazards.c stray.c wrapped.c)
target_link_libraries(life_wrapped PRIVATE assoc_build_flags)
target_link_options(life_wrapped PRIVATE
                    LINKER:--wrap=pthread_create,--wrap=urcu_bp_register_thread,--wrap=mmap
                    LINKER:--wrap=aligned_alloc,--wrap=free,--wrap=madvise,--wrap=malloc_trim
                    LINKER:--wrap=assoc_membarrier)
# The size of a frame is promised for the shipped build alone.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_C_FLAGS AND CMAKE_C_COMPILER_ID STREQUAL GNU
   AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_scenarios(life_chain assoc chain.c)
endif()

foreach(library assoc assoc_static)
  add_executable(constructors_${library} constructors.c)
  target_link_libraries(constructors_${library} PRIVATE test_support ${library})
  add_core_test(life.C4_calls_work_before_and_after_main.${library} constructors_${library})
endforeach()

add_library(unloaded_plugin MODULE plugin.c)
target_link_libraries(unloaded_plugin PRIVATE test_support assoc)
add_executable(unload unload.c)
target_link_libraries(unload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_core_test(life.M4_dlopen_and_dlclose unload $<TARGET_FILE:unloaded_plugin>)

add_dependencies(core_tests constructors_assoc constructors_assoc_static unloaded_plugin unload)

if(NOT ASSOC_SANITIZED AND NOT CMAKE_CROSSCOMPILING)
  add_executable(first_fork first_fork.c)
  target_link_libraries(first_fork PRIVATE assoc_static Threads::Threads)
  target_link_options(first_fork PRIVATE LINKER:--wrap=pthread_atfork)
  add_core_test(life.M4_fork_during_the_first_create first_fork)

  # The first is linked by hand, without -z nodelete.
  set(first_copy_links $<TARGET_FILE:assoc_static> assoc_build_flags)
  set(second_copy_links assoc_static)
  set(third_copy_links assoc_static)
  foreach(plugin first_copy second_copy third_copy)
    add_library(${plugin} MODULE own_copy.c)
    target_link_libraries(${plugin} PRIVATE test_basics ${${plugin}_links})
    target_link_options(${plugin} PRIVATE LINKER:--exclude-libs,ALL)
  endforeach()
  add_executable(two_copies two_copies.c)
  target_link_libraries(two_copies PRIVATE test_support ${CMAKE_DL_LIBS})
  add_core_test(life.M4_fork_with_two_copies_of_the_library two_copies
                $<TARGET_FILE:first_copy> $<TARGET_FILE:second_copy> $<TARGET_FILE:third_copy>)
  add_dependencies(core_tests first_fork first_copy second_copy third_copy two_copies)

  add_scenarios(life_gvisor assoc gvisor.c)
  target_link_libraries(life_gvisor PRIVATE ${CMAKE_DL_LIBS})

  add_scenarios(life_no_malloc assoc no_malloc.c)
  target_link_libraries(life_no_malloc PRIVATE ${CMAKE_DL_LIBS})

  pkg_check_modules(boehm IMPORTED_TARGET bdw-gc)
  if(boehm_FOUND)
    add_scenarios(life_boehm assoc boehm.c)
    target_link_libraries(life_boehm PRIVATE PkgConfig::boehm)
  else()
    include(${PROJECT_SOURCE_DIR}/cmake/MissingHost.cmake)
    add_missing_host_test(life.boehm "Boehm's collector")
  endif()
endif()

# qemu-user has no seccomp.
if(NOT CMAKE_CROSSCOMPILING)
  add_executable(without_membarrier without_membarrier.c filter.c)
  target_link_libraries(without_membarrier PRIVATE test_basics)
  add_core_test(life.C1_without_membarrier without_membarrier $<TARGET_FILE:contract_tests> C1)
  add_core_test(life.R3_without_membarrier without_membarrier $<TARGET_FILE:contract_tests> R3)
  add_core_test(life.M1_without_membarrier without_membarrier $<TARGET_FILE:life_tests>
                M1_a_stopped_reader_delays_tables_but_no_call_and_no_release)
  add_dependencies(core_tests without_membarrier)
endif()
