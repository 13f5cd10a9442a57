# The public headers are the one source of the API's text. The man pages are made from them in every
# build. docs/api.md is committed: the target api_page rewrites it, and a test finds it stale.
find_program(ASSOC_AWK awk REQUIRED)
set(headers ${PROJECT_SOURCE_DIR}/include/assoc)
set(scripts ${CMAKE_CURRENT_LIST_DIR}/manual)
set(read_header ${ASSOC_AWK} -f ${scripts}/header.awk)
string(TIMESTAMP date %Y-%m-%d UTC)

add_custom_command(
  OUTPUT api.md
  COMMAND ${read_header} -f ${scripts}/markdown.awk ${headers}/assoc.h > api.md
  DEPENDS ${headers}/assoc.h ${scripts}/header.awk ${scripts}/markdown.awk
  VERBATIM)
add_custom_target(manual ALL DEPENDS api.md)

add_custom_target(api_page COMMAND ${CMAKE_COMMAND} -E copy api.md ${PROJECT_SOURCE_DIR}/docs
                  VERBATIM)
add_dependencies(api_page manual)

function(add_man_pages library header)
  set(man3 ${PROJECT_BINARY_DIR}/man/${library}/man3)
  add_custom_command(
    OUTPUT ${man3}/${library}.3
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${man3}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${man3}
    COMMAND ${read_header} -f ${scripts}/man.awk -v directory=${man3} -v overview=${library}
            -v version=${PROJECT_VERSION} -v date=${date} ${headers}/${header}
    DEPENDS ${headers}/${header} ${scripts}/header.awk ${scripts}/man.awk
    VERBATIM)
  target_sources(manual PRIVATE ${man3}/${library}.3)
  install(DIRECTORY ${man3} TYPE MAN COMPONENT ${library}_dev)
endfunction()

add_man_pages(assoc assoc.h)
if(TARGET assoc_objc)
  add_man_pages(assoc_objc objc.h)
endif()
