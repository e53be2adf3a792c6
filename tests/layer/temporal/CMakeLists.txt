# For every program that includes plays.hpp.
add_library(vernier_plays INTERFACE)
target_include_directories(vernier_plays INTERFACE $<TARGET_PROPERTY:vernier_test_game_parts,BINARY_DIR>)
target_link_libraries(vernier_plays INTERFACE vernier_profile vernier_test_processes xxhash GTest::gmock_main)
target_compile_definitions(vernier_plays INTERFACE VERNIER_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(vernier_plays vernier_layer vernier_test_game vernier_test_game_direct)

add_executable(temporal_tests odd_frames_test.cpp temporal_test.cpp)
target_link_libraries(temporal_tests PRIVATE vernier_plays)
if(VERNIER_BUILD_FIDELITYFX)
  target_sources(temporal_tests PRIVATE vendors_test.cpp)
  target_compile_definitions(temporal_tests PRIVATE
    STRETCH_PROFILE="${PROJECT_SOURCE_DIR}/tests/layer/game/stretch.toml" FFX_DOUBLE="$<TARGET_FILE:ffx_double>")
  add_dependencies(temporal_tests ffx_double vernier_fidelityfx)
endif()
vernier_add_tests(temporal_tests gpu MATRIX_ONLY "*.Every*" "*.FrameGeneration*" "*.Neural*")
