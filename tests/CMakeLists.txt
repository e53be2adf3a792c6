find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(core)
if(NOT VERNIER_BUILD_TOOLS) # the others are built on their libraries
  return()
endif()
add_subdirectory(support)
add_subdirectory(vulkan)
add_subdirectory(picture)
add_subdirectory(tools)
add_subdirectory(render)
