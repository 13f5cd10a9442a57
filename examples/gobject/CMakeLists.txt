# GLib is not instrumented, and its own locks are invisible to ThreadSanitizer.
if(ASSOC_TSAN OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(GOBJECT IMPORTED_TARGET gobject-2.0)
if(NOT GOBJECT_FOUND)
  include(${PROJECT_SOURCE_DIR}/cmake/MissingHost.cmake)
  add_missing_host_test(example.gobject GLib)
  return()
endif()

add_library(gobject_associations STATIC associations.c)
target_link_libraries(gobject_associations PUBLIC assoc::assoc PkgConfig::GOBJECT)

add_example(gobject main.c)
add_executable(gobject_benchmark benchmark.c)
target_link_libraries(example_gobject PRIVATE gobject_associations)
target_link_libraries(gobject_benchmark PRIVATE gobject_associations)

add_test(NAME example.gobject_benchmark COMMAND gobject_benchmark --operations 100)
set_tests_properties(example.gobject example.gobject_benchmark PROPERTIES TIMEOUT 60
                     ENVIRONMENT G_DEBUG=fatal-warnings)
