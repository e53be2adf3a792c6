find_package(glm REQUIRED)
find_package(Threads REQUIRED)

add_executable(vulkan_tests
  bilinear_test.cpp camera_motion_test.cpp formats_test.cpp lifetime_test.cpp render_graph_test.cpp view.cpp)
target_link_libraries(vulkan_tests PRIVATE glm::glm Threads::Threads vernier_vulkan_spy vernier_gpu_test)
if(TARGET vernier_example_game)
  target_sources(vulkan_tests PRIVATE example_test.cpp)
  target_link_libraries(vulkan_tests PRIVATE vernier_example_game)
endif()
gtest_discover_tests(vulkan_tests NO_PRETTY_VALUES PROPERTIES LABELS gpu)
