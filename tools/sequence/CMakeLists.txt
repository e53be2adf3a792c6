find_package(fmt REQUIRED)
find_package(Imath REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(Threads REQUIRED)

add_library(vernier_sequence STATIC
  exr.cpp exr_file.cpp exr_layers.cpp files.cpp manifest.cpp manifest_text.cpp sequence_images.cpp
  sequence_writer.cpp tone_map.cpp)
target_sources(vernier_sequence PRIVATE dump.cpp dump_images.cpp texel_layout.cpp)
target_include_directories(vernier_sequence PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(vernier_sequence PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(vernier_sequence PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(vernier_sequence
  PUBLIC Imath::Imath Threads::Threads
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenEXR::OpenEXR OpenEXR::OpenEXRCore)
