find_package(GTest REQUIRED)
include(GoogleTest)

# Tests take longer to compile than to run.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_subdirectory(core)
add_subdirectory(control)
if(NOT VERNIER_BUILD_TOOLS) # the others are built on their libraries
  return()
endif()
add_subdirectory(support)
add_subdirectory(vulkan)
add_subdirectory(gles)
add_subdirectory(pass_list)
add_subdirectory(picture)
add_subdirectory(tools)
add_subdirectory(check)
add_subdirectory(render)
add_subdirectory(unity)
if(VERNIER_BUILD_VIEWER)
  add_subdirectory(view)
endif()
