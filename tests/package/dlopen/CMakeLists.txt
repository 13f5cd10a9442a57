# The plain C runtime, as a program and as a plug-in, on a libassoc that is built with it.
cmake_minimum_required(VERSION 3.21)
project(host C)
find_package(Threads REQUIRED)
add_subdirectory(../../.. assoc EXCLUDE_FROM_ALL)

file(GLOB sources ../../../examples/runtime/*.c)
add_library(plugin MODULE ${sources})
add_executable(runtime ${sources})
target_link_libraries(plugin PRIVATE assoc::assoc Threads::Threads)
target_link_libraries(runtime PRIVATE assoc::assoc Threads::Threads)

add_executable(load load.c)
target_link_libraries(load PRIVATE ${CMAKE_DL_LIBS})
