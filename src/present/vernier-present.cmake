# For find_package(vernier COMPONENTS present).
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/vernier-present-targets.cmake)
set(vernier_present_FOUND TRUE)
