find_package(Vulkan REQUIRED)
find_package(fmt REQUIRED)

add_library(vernier_gpu STATIC commands.cpp device.cpp resources.cpp)
target_include_directories(vernier_gpu PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(vernier_gpu PUBLIC Vulkan::Vulkan PRIVATE fmt::fmt)
# We do not use these operators, and they are slow to compile.
target_compile_definitions(vernier_gpu PUBLIC VULKAN_HPP_NO_SPACESHIP_OPERATOR)
