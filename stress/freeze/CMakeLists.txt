# ThreadSanitizer defers signals, so it would not freeze a thread at any instruction.
if(ASSOC_TSAN)
  return()
endif()

add_library(stress_freezer STATIC freezer.c progress.c watch.c)
target_link_libraries(stress_freezer PUBLIC stress_host)
add_stress_program(assoc-freeze main.c stopped.c)
target_link_libraries(assoc-freeze-objects PUBLIC stress_freezer)
add_stress_run(assoc-freeze 3 1.5)
add_stress_run(assoc-freeze-tiny 3 1)

if(ASSOC_SANITIZED)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/bench/baselines/Baselines.cmake)
add_executable(assoc-freeze-spinlock spinlock.c)
# The baseline comes first, and wins. The library only supplies the calls that it lacks, never made.
target_link_libraries(assoc-freeze-spinlock PRIVATE stress_freezer stress_host assoc_spinlock assoc)
set_target_properties(assoc-freeze-spinlock PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stress)

# It must fail, and for the right reason. It stops at the first round that catches it.
foreach(scenario basic-calls callbacks)
  add_test(NAME assoc-freeze-spinlock.${scenario}-must-fail
           COMMAND assoc-freeze-spinlock --scenario ${scenario} --seconds 120)
  set_tests_properties(assoc-freeze-spinlock.${scenario}-must-fail PROPERTIES
    PASS_REGULAR_EXPRESSION "FAILED: C2: a thread spins" TIMEOUT 300 LABELS stress)
endforeach()
