# The explorer changes stacks and rewinds memory behind a sanitizer's back, and keeps its own watch.
if(ASSOC_SANITIZED)
  return()
endif()

add_scheduled_library(assoc_explored SHARED -gdwarf-4)
# Snapshots restore all of its data, so that must be writable, and bound from the start.
target_link_options(assoc_explored PRIVATE LINKER:-z,norelro,-z,now)

add_executable(assoc-explore arena.c catalog.c fiber.c generate.c host.c main.c report.c
               roots.c run.c scheduler.c search.c shape.c snapshot.c steps.c suites.c
               trace.c verdict.c)
set_target_properties(assoc-explore PROPERTIES ENABLE_EXPORTS ON INTERPROCEDURAL_OPTIMIZATION ON)
target_compile_definitions(assoc-explore PRIVATE EXPLORED_LIBRARY="$<TARGET_FILE_NAME:assoc_explored>")
target_link_libraries(assoc-explore PRIVATE assoc_explored stress_script test_runtime)

add_test(NAME explore.short
         COMMAND assoc-explore --preemptions 1 --scenarios 1000 races main-pairs forks generated)
set_tests_properties(explore.short PROPERTIES LABELS short)

# ci/soak takes most of these further. The slow ones start first, so that no core ends up idle.
add_test(NAME explore.main-pairs COMMAND assoc-explore --at-least 1000000 main-pairs)
add_test(NAME explore.races COMMAND assoc-explore races)
add_test(NAME explore.forks COMMAND assoc-explore --preemptions 1 forks)
add_test(NAME explore.deep-races COMMAND assoc-explore deep-races)
add_test(NAME explore.random COMMAND assoc-explore --scenarios 10000 progress interrupted generated)
add_test(NAME explore.pairs COMMAND assoc-explore --preemptions 1 long-races pairs)
add_test(NAME explore.out-of-memory COMMAND assoc-explore --preemptions 1 out-of-memory)
set_tests_properties(explore.main-pairs explore.races explore.random PROPERTIES COST 50)
set_tests_properties(explore.main-pairs explore.races explore.forks explore.deep-races explore.random
                     explore.pairs explore.out-of-memory PROPERTIES LABELS full)
