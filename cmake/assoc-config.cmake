# find_package(assoc) defines assoc::assoc and assoc::assoc_static, and assoc::objc and
# assoc::objc_static where that library is installed.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(PkgConfig)
# Only the static library needs this, so its absence is an error only where that one is linked.
pkg_check_modules(ASSOC_URCU QUIET IMPORTED_TARGET liburcu-bp)

include("${CMAKE_CURRENT_LIST_DIR}/assoc-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/assoc-objc-targets.cmake" OPTIONAL)
