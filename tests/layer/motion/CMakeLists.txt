find_package(SPIRV-Tools REQUIRED)

add_executable(motion_tests motion_test.cpp parts_test.cpp ${PROJECT_SOURCE_DIR}/integrations/layer/motion/shader_patch.cpp)
target_include_directories(motion_tests SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR})
target_link_libraries(motion_tests PRIVATE vernier_plays vernier_sequence SPIRV-Tools-static)
if(VERNIER_SWIFTSHADER)
  target_compile_definitions(motion_tests PRIVATE VERNIER_SWIFTSHADER="${VERNIER_SWIFTSHADER}")
endif()
vernier_add_tests(motion_tests layer-motion MATRIX_ONLY "*.Long*")
