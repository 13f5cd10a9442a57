# The host that the real-thread programs share. It names no store, so each program picks its own.
find_package(Threads REQUIRED)
add_library(stress_host STATIC calls.c crew.c field.c heap.c host.c interrupt.c options.c tally.c)
target_include_directories(stress_host PUBLIC ..)
target_link_libraries(stress_host PUBLIC test_runtime Threads::Threads)

# add_stress_program(NAME SOURCE...) builds NAME on the shipped library and NAME-tiny on assoc_tiny,
# both in stress/. What they need is linked to the target NAME-objects.
function(add_stress_program name)
  add_library(${name}-objects OBJECT ${ARGN})
  target_link_libraries(${name}-objects PUBLIC stress_host)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}-objects assoc)
  target_link_options(${name} PRIVATE LINKER:--no-as-needed) # the host, which calls it, comes later
  add_executable(${name}-tiny)
  target_link_libraries(${name}-tiny PRIVATE ${name}-objects assoc_tiny)
  set_target_properties(${name} ${name}-tiny PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stress)
endfunction()

function(add_stress_run program threads seconds)
  set(name ${program}.${threads}-threads)
  add_test(NAME ${name} COMMAND ${program} --threads ${threads} --seconds ${seconds})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 LABELS stress)
endfunction()
