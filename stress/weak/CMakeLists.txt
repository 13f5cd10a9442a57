# Relacy runs threads as fibers, which a sanitizer cannot follow. Its verdict is the same on any CPU.
if(ASSOC_SANITIZED OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_path(RELACY_INCLUDE_DIR relacy/relacy.hpp REQUIRED)

# The sanitizer's flag is for its hooks alone; see memory.c.
add_scheduled_library(weak_library OBJECT -fsanitize=thread -Wno-shadow
                      -include ${CMAKE_CURRENT_SOURCE_DIR}/instrument.h)

add_executable(assoc-weak host.c machine.cpp main.c memory.c scenarios.c
                          sites.c sweep.c system.c trial.c values.c witnesses.c)
target_link_libraries(assoc-weak PRIVATE weak_library stress_script test_runtime)
target_include_directories(assoc-weak SYSTEM PRIVATE ${RELACY_INCLUDE_DIR})
target_compile_definitions(assoc-weak PRIVATE WITNESSES="${CMAKE_CURRENT_SOURCE_DIR}/witnesses.txt")
# A scenario names only the options that it sets.
set_source_files_properties(scenarios.c PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)
# Relacy's fibers longjmp between stacks, which a fortified longjmp refuses.
set_source_files_properties(machine.cpp PROPERTIES COMPILE_OPTIONS "-O2;-U_FORTIFY_SOURCE")

add_custom_target(witnesses COMMAND assoc-weak --record USES_TERMINAL)

add_test(NAME weak.short COMMAND assoc-weak --as-written --executions 500)
set_tests_properties(weak.short PROPERTIES LABELS short)
add_test(NAME weak COMMAND assoc-weak)
set_tests_properties(weak PROPERTIES TIMEOUT 600 COST 50 LABELS full)
add_test(NAME weak-refusals COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/refusals.sh
                                    $<TARGET_FILE:assoc-weak>)
set_tests_properties(weak-refusals PROPERTIES LABELS full)
