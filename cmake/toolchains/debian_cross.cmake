# What Debian's cross compilers share. vernier_triplet names the target.
set(CMAKE_FIND_ROOT_PATH /usr/${vernier_triplet})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# Debian has the examples' and tests' libraries for the build machine alone; these use their headers or sources.
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/modules)
include(${CMAKE_CURRENT_LIST_DIR}/borrow_headers.cmake)
vernier_borrow_headers(GLES2 GLES3 Imath KHR fmt glm nlohmann spirv stb toml++ vk_video vulkan xxhash.h)
