# What the C# tests load. scripts/unity builds `vernier_unity_test_inputs` and runs them.
add_library(vernier_stand_in MODULE native/drawing.cpp native/planning.cpp native/reference.cpp)
set_target_properties(vernier_stand_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unity)
set_target_properties(vernier_gpu PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(vernier_stand_in PRIVATE vernier::vernier vernier_gpu)

add_custom_target(vernier_unity_test_inputs DEPENDS vernier_stand_in)
