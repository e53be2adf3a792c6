# The layer as one DLL that needs no other. Its libraries are compiled in, from their headers.
find_path(STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)

# What its reports need of the tools, which are not built for Windows.
set(sources_of_tools metrics/html.cpp metrics/metrics.cpp metrics/png.cpp sequence/files.cpp sequence/tone_map.cpp)
list(TRANSFORM sources_of_tools PREPEND ${PROJECT_SOURCE_DIR}/tools/)
set(sources_with_windows_h
  windows/stay_loaded.cpp ${PROJECT_SOURCE_DIR}/src/vendor/loader.cpp ${PROJECT_SOURCE_DIR}/tools/metrics/png.cpp)
set_source_files_properties(${sources_with_windows_h} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(vernier_layer PRIVATE ${sources_of_tools} windows/stay_loaded.cpp)
target_include_directories(vernier_layer PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(vernier_layer SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_definitions(vernier_layer PRIVATE
  IMATH_HALF_NO_LOOKUP_TABLE NOMINMAX STB_IMAGE_WRITE_IMPLEMENTATION WIN32_LEAN_AND_MEAN XXH_INLINE_ALL)
target_compile_options(vernier_layer PRIVATE -Wno-attributes -Wno-cast-function-type)
target_link_libraries(vernier_layer PRIVATE crypt32)
target_link_options(vernier_layer PRIVATE -static)
set_target_properties(vernier_layer PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/layer)

set(library_path [[.\\VkLayer_vernier.dll]])
configure_file(vernier_layer.json ${PROJECT_BINARY_DIR}/layer/vernier_layer.json @ONLY)
if(VERNIER_INSTALL)
  install(TARGETS vernier_layer DESTINATION lib/vernier COMPONENT layer)
  install(FILES ${PROJECT_BINARY_DIR}/layer/vernier_layer.json DESTINATION lib/vernier COMPONENT layer)
  install(DIRECTORY profiles DESTINATION share/vernier COMPONENT layer)
endif()
