# Each module is a library of its own, which knows the host and not the other.
add_library(example_cpp_host SHARED object.cpp)
target_link_libraries(example_cpp_host PUBLIC assoc::assoc)
add_example(cpp main.cpp)
foreach(module captions usage)
  add_library(example_cpp_${module} SHARED ${module}.cpp)
  target_link_libraries(example_cpp_${module} PUBLIC example_cpp_host)
  target_link_libraries(example_cpp PRIVATE example_cpp_${module})
endforeach()

add_example(cpp_notes notes.cpp)
