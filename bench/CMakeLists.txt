find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)

include(baselines/Baselines.cmake)
add_baseline(backoff BackoffSpinlock 1)
add_baseline(mutex Mutex 1)
add_baseline(striped Spinlock 256)
add_baseline(striped_mutex Mutex 256)
add_baseline(unlocked NoLock 1)
include(peers/Peers.cmake)

# For the model of sharing: contenders that report each access.
add_baseline(spinlock_counted CountedLock 1)
add_baseline(striped_counted CountedLock 256)
add_contender(libassoc_counted ${ASSOC_SOURCES} measure/counted_atomics.c)
target_link_libraries(assoc_libassoc_counted PRIVATE assoc_build_flags)
target_compile_definitions(assoc_libassoc_counted PRIVATE ASSOC_CHECKED_ATOMICS)
target_compile_options(assoc_libassoc_counted PRIVATE -O1)

add_library(bench_harness STATIC
  measure/contender.c measure/trial.c measure/values.c measure/workloads.c)
target_include_directories(bench_harness PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(bench_harness PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})

foreach(program check growth instructions latency memory sharing throughput)
  add_executable(bench_${program} measure/${program}.c)
  target_link_libraries(bench_${program} PRIVATE bench_harness)
endforeach()
target_sources(bench_throughput PRIVATE measure/shim.cpp)
target_link_libraries(bench_throughput PRIVATE benchmark::benchmark)
set_target_properties(bench_sharing PROPERTIES ENABLE_EXPORTS ON)

# libraries.txt tells the driver each contender's name, target and file.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^assoc_")
list(APPEND targets assoc_spinlock assoc)
list(REMOVE_DUPLICATES targets)
set(listing "")
foreach(target IN LISTS targets)
  string(REGEX REPLACE "^assoc_" "" name ${target})
  string(REGEX REPLACE "^assoc$" libassoc name ${name})
  string(APPEND listing "${name} ${target} $<TARGET_FILE:${target}>\n")
  if(NOT name MATCHES "_counted$")
    add_test(NAME bench.${name}
             COMMAND bench_check $<TARGET_FILE:${target}> $<IF:$<STREQUAL:${name},unlocked>,1,2>)
    set_tests_properties(bench.${name} PROPERTIES TIMEOUT 60)
  endif()
endforeach()
file(GENERATE OUTPUT libraries.txt CONTENT "${listing}")

add_subdirectory(tests)
