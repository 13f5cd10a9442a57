add_library(example_module MODULE module.c)
target_include_directories(example_module PRIVATE ${PROJECT_SOURCE_DIR}/include)

add_example(modules keys.c main.c)
target_link_libraries(example_modules PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(example_modules PRIVATE MODULE="$<TARGET_FILE:example_module>")
add_dependencies(example_modules example_module)
