find_package(glm REQUIRED)

add_executable(picture_tests
  classic_test.cpp
  conventions_test.cpp
  exposure_test.cpp
  forms_test.cpp
  history_test.cpp
  isolation_test.cpp
  output_test.cpp
  picture_test.cpp
  sizes_test.cpp
  spatial_test.cpp
  test_scene.cpp
  values_test.cpp
)
target_link_libraries(picture_tests PRIVATE vernier_gpu_test vernier_metrics vernier_runner glm::glm)
gtest_discover_tests(picture_tests PROPERTIES LABELS gpu)
