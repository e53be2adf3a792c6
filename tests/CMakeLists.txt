find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(vulkan)
add_subdirectory(picture)
add_subdirectory(tools)
add_subdirectory(render)
