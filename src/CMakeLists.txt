find_package(Threads REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Urcu.cmake)

file(GLOB ASSOC_SOURCES CONFIGURE_DEPENDS *.c handoff/*.c memory/*.c table/*.c)
set(ASSOC_SOURCES ${ASSOC_SOURCES} PARENT_SCOPE)

# What the sources need, here and in the checks that compile them with other tuning.
add_library(assoc_build_flags INTERFACE)
target_include_directories(assoc_build_flags INTERFACE
                           ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(assoc_build_flags INTERFACE _GNU_SOURCE
                           $<$<BOOL:${ASSOC_TSAN}>:ASSOC_TSAN>)
# Exceptions may pass through callbacks. With the default TLS model each section costs a call.
target_compile_options(assoc_build_flags INTERFACE -fexceptions
                       $<$<BOOL:${ASSOC_INITIAL_EXEC_TLS}>:-ftls-model=initial-exec>)
target_link_libraries(assoc_build_flags INTERFACE PkgConfig::ASSOC_URCU Threads::Threads)

add_library(assoc_objects OBJECT ${ASSOC_SOURCES})
target_link_libraries(assoc_objects PRIVATE assoc_build_flags)
set_target_properties(assoc_objects PROPERTIES
                      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
# liburcu's inline code uses fences that TSan cannot follow, and fails UBSan's alignment check.
if(ASSOC_INLINE_RCU AND NOT ASSOC_TSAN AND NOT ASSOC_UBSAN)
  target_compile_definitions(assoc_objects PRIVATE ASSOC_INLINE_RCU)
endif()

add_library(assoc SHARED $<TARGET_OBJECTS:assoc_objects>)
add_library(assoc_static STATIC $<TARGET_OBJECTS:assoc_objects>)
foreach(library assoc assoc_static)
  add_library(assoc::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME assoc)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:PkgConfig::ASSOC_URCU>
                        $<INSTALL_INTERFACE:assoc::liburcu> Threads::Threads)
endforeach()
# The reclaimer, the fork handlers and the thread-exit hook outlive a dlclose.
target_link_options(assoc PRIVATE LINKER:-z,nodelete)
add_subdirectory(objc)
