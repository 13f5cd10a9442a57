pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(contract_objects OBJECT
  arena.c collectors.c conditional.c exceptions.cpp fixtures.c get.c handoff.c progress.c random.c
  refusals.c removal.c set.c stopped_world.c stores.c sweep.c sweep_exceptions.cpp visit.c weak.c)
target_link_libraries(contract_objects PUBLIC test_support PkgConfig::cmocka)
# The tests gain nothing from the optimizer, which would double the time that they take to build.
target_compile_options(contract_objects PRIVATE -O0)

add_executable(contract_tests main.c memory.c scale.c shrinking.c)
target_include_directories(contract_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(contract_tests PRIVATE contract_objects assoc)

# A clause without a test fails. M1 and M4, like C4, need processes of their own: see ../life.
foreach(clause S1 S2 S3 S4 S5 W1 W2 W3 W4 W5 R1 R2 R3 R4 R5 D1 D2 D3 C1 C2 C3 C5 C6 M2 M3
               X1 X2 X3 X4 X5 X6 X7 X8 K1 Y1 Y2 Y3 Y4 G1 G2 G3 G4 G5)
  add_core_test(contract.${clause} contract_tests ${clause})
endforeach()
if(NOT ASSOC_SANITIZED)
  add_core_test(contract.huge contract_tests huge)
endif()

# The same tests on a library tuned to make rare paths common.
add_executable(contract_tests_tiny inside.c main.c)
target_include_directories(contract_tests_tiny PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(contract_tests_tiny PRIVATE ${tiny_options})
target_link_libraries(contract_tests_tiny PRIVATE contract_objects assoc_tiny)
add_core_test(contract.tiny contract_tests_tiny)
set_tests_properties(contract.tiny contract.M3 PROPERTIES COST 50) # the longest start first

add_dependencies(core_tests contract_tests contract_tests_tiny)
