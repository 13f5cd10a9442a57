# Test names start with the clause that they check, so `ctest -R W1` finds a clause's tests.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# The time-out only ends a hang. No test depends on how long anything takes.
function(add_core_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 LABELS core)
endfunction()

add_subdirectory(support)

# Builds all that `ctest -L core` runs.
add_custom_target(core_tests)
add_subdirectory(contract)
add_subdirectory(life)
add_subdirectory(reaper)

add_subdirectory(objc)
