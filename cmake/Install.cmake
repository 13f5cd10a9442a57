# Installs the libraries with their header, and the files by which pkg-config and CMake find them.
# What a program needs to run is the component assoc_runtime, and the rest is assoc_dev.
include(CMakePackageConfigHelpers)

set(version_script ${CMAKE_CURRENT_LIST_DIR}/assoc.map)
set_target_properties(assoc PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${version_script})
# A liburcu from outside the system's directories is the one to load, too.
set_target_properties(assoc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(assoc PRIVATE LINKER:--version-script=${version_script})
# A plugin that contains the static library must outlive a dlclose, as the shared one does.
target_link_options(assoc_static INTERFACE LINKER:-z,nodelete)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME assoc_dev)
install(TARGETS assoc assoc_static EXPORT assoc-targets
        LIBRARY COMPONENT assoc_runtime NAMELINK_COMPONENT assoc_dev
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/assoc/assoc.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/assoc)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/assoc)
write_basic_package_version_file(assoc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT assoc-targets NAMESPACE assoc:: DESTINATION ${package_dir})
configure_file(cmake/assoc-config.cmake.in assoc-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/assoc-config.cmake
              ${PROJECT_BINARY_DIR}/assoc-config-version.cmake
        DESTINATION ${package_dir})

# `cmake --install --prefix` and CPack choose the prefix late, so these steps wait for it.
configure_file(cmake/FinishInstall.cmake.in FinishInstall.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/FinishInstall.cmake)
