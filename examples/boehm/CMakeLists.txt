# The collector stops threads by signal and scans their real stacks, which the sanitizers upset.
if(ASSOC_SANITIZED OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(BOEHM IMPORTED_TARGET bdw-gc)
if(NOT BOEHM_FOUND)
  include(${PROJECT_SOURCE_DIR}/cmake/MissingHost.cmake)
  add_missing_host_test(example.boehm "Boehm's collector")
  return()
endif()

add_example(boehm ephemerons.c main.c)
target_link_libraries(example_boehm PRIVATE PkgConfig::BOEHM)
target_link_options(example_boehm PRIVATE LINKER:--wrap=assoc_get) # only for a check in main.c
