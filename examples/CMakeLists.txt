find_package(Threads REQUIRED)

# Builds example_NAME from the sources that follow, and runs it as the test example.NAME.
function(add_example name)
  add_executable(example_${name} ${ARGN})
  target_link_libraries(example_${name} PRIVATE assoc::assoc Threads::Threads)
  add_test(NAME example.${name} COMMAND example_${name})
  set_tests_properties(example.${name} PROPERTIES TIMEOUT 60)
endfunction()

add_subdirectory(runtime)
add_subdirectory(gobject)
add_subdirectory(cpp)
add_subdirectory(cpython)
add_subdirectory(boehm)
add_subdirectory(moving)
add_subdirectory(modules)
