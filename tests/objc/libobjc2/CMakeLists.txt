# What only libobjc2 has, tested without a Foundation.
add_compile_options(${language})

add_executable(objc_libobjc2_tests root.m owners.m arc.m)
set_source_files_properties(arc.m PROPERTIES COMPILE_OPTIONS -fobjc-arc)
target_link_libraries(objc_libobjc2_tests PRIVATE assoc::objc cmocka)
add_test(NAME objc.libobjc2 COMMAND objc_libobjc2_tests)
add_test(NAME objc.libobjc2_loading
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/loading.sh ${PROJECT_BINARY_DIR}
                 ${CMAKE_INSTALL_LIBDIR} ${CMAKE_C_COMPILER} ${ASSOC_LIBOBJC2_LIBRARY})
set_tests_properties(objc.libobjc2 objc.libobjc2_loading PROPERTIES TIMEOUT 120)

add_executable(objc_race root.m race.m)
add_executable(objc_instructions root.m ../instructions.m)
foreach(benchmark objc_race objc_instructions)
  target_compile_definitions(${benchmark} PRIVATE LIBOBJC2_LIBRARY="${ASSOC_LIBOBJC2_LIBRARY}")
  target_link_libraries(${benchmark} PRIVATE assoc::objc ${CMAKE_DL_LIBS})
endforeach()
