# libassoc-objc, for one runtime: libobjc2, or GCC's with GNUstep Base.
include(Runtime.cmake)
if(NOT ASSOC_OBJC_SERVES)
  return()
endif()
message(STATUS "libassoc-objc serves the runtime: ${ASSOC_OBJC_SERVES}")

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/assoc)
if(ASSOC_OBJC_SERVES STREQUAL "libobjc2")
  set(interposed "__objc_load; objc_delete_weak_refs; objc_disposeClassPair; object_clone_np;
    object_setClass;")
  set(user_headers ${runtime_headers})
  set(runtime_name libobjc2)
  set(pc_cflags -I${runtime_headers})
  cmake_path(GET runtime_libraries PARENT_PATH directory)
  string(REGEX REPLACE "^.*/lib([^./]*)[^/]*$" "-L${directory} -l\\1" pc_libs ${runtime_libraries})
else()
  set(interposed "__objc_register_selectors_from_module;")
  set(user_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/assoc/compat>
                   $<INSTALL_INTERFACE:${headers}/compat>)
  set(runtime_name "GCC's Objective-C runtime with GNUstep Base")
  file(RELATIVE_PATH up ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(pc_cflags "-I\${pcfiledir}/${up}/assoc/compat")
  list(JOIN runtime_libraries " " pc_private_libs)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/assoc/compat DESTINATION ${headers}
          COMPONENT assoc_objc_dev)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c ${ASSOC_OBJC_SERVES}/*.c)
add_library(assoc_objc_objects OBJECT ${sources})
set_target_properties(assoc_objc_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden ASSOC_OBJC_SERVES ${ASSOC_OBJC_SERVES})
target_include_directories(assoc_objc_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(assoc_objc_objects SYSTEM PRIVATE ${runtime_headers})
target_compile_definitions(assoc_objc_objects PRIVATE _GNU_SOURCE)
if(ASSOC_SANITIZED)
  target_compile_definitions(assoc_objc_objects PRIVATE ASSOC_SANITIZED)
endif()
target_compile_options(assoc_objc_objects PRIVATE -fexceptions -fno-semantic-interposition -fno-plt
                       -Wall -Wextra)

add_library(assoc_objc SHARED $<TARGET_OBJECTS:assoc_objc_objects>)
add_library(assoc::objc ALIAS assoc_objc)
target_link_libraries(assoc_objc PUBLIC assoc ${runtime_libraries} PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(assoc_objc INTERFACE ${user_headers})
set(version_script ${CMAKE_CURRENT_BINARY_DIR}/assoc-objc.map)
configure_file(assoc-objc.map.in ${version_script} @ONLY)
# nodelete: the runtime keeps pointers to our methods. $ORIGIN: a program's run path does not help
# this library to find libassoc.
target_link_options(assoc_objc PRIVATE LINKER:-z,nodelete LINKER:--version-script=${version_script})
set_target_properties(assoc_objc PROPERTIES OUTPUT_NAME assoc-objc EXPORT_NAME objc
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON
                      LINK_DEPENDS ${version_script})

add_library(assoc_objc_static STATIC $<TARGET_OBJECTS:assoc_objc_objects>)
add_library(assoc::objc_static ALIAS assoc_objc_static)
target_link_libraries(assoc_objc_static PUBLIC assoc_static ${runtime_libraries} ${CMAKE_DL_LIBS})
target_include_directories(assoc_objc_static INTERFACE ${user_headers})
set_target_properties(assoc_objc_static PROPERTIES OUTPUT_NAME assoc-objc EXPORT_NAME objc_static)

configure_file(assoc-objc.pc.in assoc-objc.pc @ONLY)
install(TARGETS assoc_objc assoc_objc_static EXPORT assoc-objc-targets
        LIBRARY COMPONENT assoc_objc_runtime NAMELINK_COMPONENT assoc_objc_dev
        ARCHIVE COMPONENT assoc_objc_dev)
install(EXPORT assoc-objc-targets NAMESPACE assoc:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/assoc
        COMPONENT assoc_objc_dev)
install(FILES ${PROJECT_SOURCE_DIR}/include/assoc/objc.h DESTINATION ${headers}
        COMPONENT assoc_objc_dev)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/assoc-objc.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT assoc_objc_dev)
