find_package(SPIRV-Tools REQUIRED)

add_executable(motion_tests motion_test.cpp parts_test.cpp ${PROJECT_SOURCE_DIR}/integrations/layer/motion/shader_patch.cpp)
target_include_directories(motion_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/tests $<TARGET_PROPERTY:vernier_test_game_parts,BINARY_DIR>)
target_include_directories(motion_tests SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR})
target_link_libraries(motion_tests PRIVATE vernier_profile vernier_sequence xxhash SPIRV-Tools-static GTest::gmock_main)
target_compile_definitions(motion_tests PRIVATE VERNIER_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
if(VERNIER_SWIFTSHADER)
  target_compile_definitions(motion_tests PRIVATE VERNIER_SWIFTSHADER="${VERNIER_SWIFTSHADER}")
endif()
add_dependencies(motion_tests vernier_layer vernier_test_game vernier_test_game_direct)
vernier_add_tests(motion_tests layer-motion MATRIX_ONLY "*.Long*")
