# `cpack -G DEB` makes a package of each install component, split and named as in Debian.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME libassoc)
set(CPACK_SET_DESTDIR ON) # so that assoc.pc names /usr, not the staging directory
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)

# Whoever makes the package maintains it, unless -DCPACK_PACKAGE_CONTACT says otherwise. With
# neither, cpack asks for one.
if(NOT CPACK_PACKAGE_CONTACT)
  execute_process(COMMAND git -c user.useConfigOnly=true var GIT_AUTHOR_IDENT
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE identity ERROR_QUIET)
  string(REGEX MATCH "^.*>" CPACK_PACKAGE_CONTACT "${identity}")
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/src)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Release 0.1.0 was one package, libassoc, with the files of all of these.
set(CPACK_DEBIAN_PACKAGE_BREAKS "libassoc (<< 0.2.0)")
set(CPACK_DEBIAN_PACKAGE_REPLACES "libassoc (<< 0.2.0)")

macro(debian_package component name section depends contents)
  set(CPACK_DEBIAN_${component}_PACKAGE_NAME ${name})
  set(CPACK_DEBIAN_${component}_PACKAGE_SECTION ${section})
  set(CPACK_DEBIAN_${component}_PACKAGE_DEPENDS "${depends}")
  set(CPACK_DEBIAN_${component}_DESCRIPTION
      "Attaches values to any object by key, as Objective-C's associated objects do,
without a lock.\n\nThis package holds ${contents}.")
endmacro()

set(same "(= ${PROJECT_VERSION})")
set(core libassoc${PROJECT_VERSION_MAJOR})
set(objc libassoc-objc${PROJECT_VERSION_MAJOR})
debian_package(ASSOC_RUNTIME ${core} libs "" "the shared library")
debian_package(ASSOC_DEV libassoc-dev libdevel "${core} ${same}, liburcu-dev (>= 0.13)"
               "the header, the static library and the man pages")

# What was built against 0.1.0 depends on the name libassoc. The package that brings all provides it.
if(TARGET assoc_objc)
  set(needs "${objc} ${same}, libassoc-dev ${same}")
  get_target_property(runtime assoc_objc_objects ASSOC_OBJC_SERVES)
  if(runtime STREQUAL "gcc") # Debian has no libobjc2
    string(APPEND needs ", libgnustep-base-dev")
  endif()
  debian_package(ASSOC_OBJC_RUNTIME ${objc} libs "${core} ${same}" "the Objective-C library")
  debian_package(ASSOC_OBJC_DEV libassoc-objc-dev libdevel "${needs}"
                 "the Objective-C library's development files")
  set(CPACK_DEBIAN_ASSOC_OBJC_DEV_PACKAGE_PROVIDES "libassoc ${same}")
else()
  set(CPACK_DEBIAN_ASSOC_DEV_PACKAGE_PROVIDES "libassoc ${same}")
endif()
include(CPack)
