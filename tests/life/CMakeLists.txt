pkg_check_modules(host_urcu REQUIRED IMPORTED_TARGET liburcu-bp)

set(sources fork.c reclaimer.c threads.c urcu_host.c)
if(ASSOC_ASAN)
  list(APPEND sources leaks.c)
endif()
add_executable(life_tests main.c ${sources})
target_link_libraries(life_tests PRIVATE test_support assoc PkgConfig::host_urcu)

set(unsupported "^$")
if(ASSOC_TSAN OR ASSOC_ASAN)
  # Their runtimes may be locked in a child, may have threads that outlive the last pthread_exit,
  # remember every thread that ever ran, and let go of one during its last destructors.
  set(unsupported "^M4_|pthread_exit|short_lived|last_round")
elseif(CMAKE_CROSSCOMPILING)
  # qemu-user 7.2 aborts when a child starts a thread, and its own memory grows with each thread.
  set(unsupported "^M4_(fork_during|a_child|a_host)|short_lived")
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  file(STRINGS ${source} scenarios REGEX "^SCENARIO")
  list(TRANSFORM scenarios REPLACE "SCENARIO\\((.*)\\)" "\\1")
  list(FILTER scenarios EXCLUDE REGEX "${unsupported}")
  foreach(scenario IN LISTS scenarios)
    add_core_test(life.${scenario} life_tests ${scenario})
  endforeach()
endforeach()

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

add_dependencies(core_tests
  life_tests constructors_assoc constructors_assoc_static unloaded_plugin unload)

if(NOT ASSOC_SANITIZED AND NOT CMAKE_CROSSCOMPILING)
  add_executable(first_fork first_fork.c)
  target_link_libraries(first_fork PRIVATE test_support assoc_static)
  target_link_options(first_fork PRIVATE LINKER:--wrap=pthread_atfork)
  add_core_test(life.M4_fork_during_the_first_create first_fork)
  add_dependencies(core_tests first_fork)
endif()

# qemu-user has no seccomp.
if(NOT CMAKE_CROSSCOMPILING)
  add_executable(without_membarrier without_membarrier.c)
  add_core_test(life.C1_without_membarrier without_membarrier $<TARGET_FILE:contract_tests> C1)
  add_core_test(life.R3_without_membarrier without_membarrier $<TARGET_FILE:contract_tests> R3)
  add_core_test(life.M1_without_membarrier without_membarrier $<TARGET_FILE:life_tests>
                M1_a_stopped_reader_delays_tables_but_no_call_and_no_release)
  add_dependencies(core_tests without_membarrier)
endif()
