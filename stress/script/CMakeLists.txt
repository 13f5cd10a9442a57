# The scenario language of the explorer and Relacy.
add_library(stress_script STATIC frame.c script.c)
target_include_directories(stress_script PUBLIC ..)
target_compile_definitions(stress_script PRIVATE ASSOC_CHECKED_ATOMICS)
target_link_libraries(stress_script PUBLIC assoc_history)
