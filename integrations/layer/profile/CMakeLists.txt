find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(vernier_profile STATIC draft.cpp order.cpp read.cpp write.cpp)
set_target_properties(vernier_profile PROPERTIES CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(vernier_profile PUBLIC ${PROJECT_SOURCE_DIR}/integrations)
target_include_directories(vernier_profile SYSTEM PUBLIC ${VERNIER_VULKAN_INCLUDE_DIR})
target_link_libraries(vernier_profile PUBLIC vernier::constants PRIVATE vernier::vernier fmt::fmt tomlplusplus::tomlplusplus)
