add_executable(temporal_tests temporal_test.cpp)
target_include_directories(temporal_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/tests $<TARGET_PROPERTY:vernier_test_game_parts,BINARY_DIR>)
target_link_libraries(temporal_tests PRIVATE vernier_profile xxhash GTest::gmock_main)
target_compile_definitions(temporal_tests PRIVATE VERNIER_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(temporal_tests vernier_layer vernier_test_game vernier_test_game_direct)
if(VERNIER_BUILD_FIDELITYFX)
  target_sources(temporal_tests PRIVATE vendors_test.cpp)
  target_compile_definitions(temporal_tests PRIVATE
    STRETCH_PROFILE="${PROJECT_SOURCE_DIR}/tests/layer/game/stretch.toml" FFX_DOUBLE="$<TARGET_FILE:ffx_double>")
  add_dependencies(temporal_tests ffx_double vernier_fidelityfx)
endif()
vernier_add_tests(temporal_tests gpu MATRIX_ONLY "*.Every*" "*.FrameGeneration*" "*.Neural*")
