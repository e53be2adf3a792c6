add_library(vernier_example_listed STATIC graphics.cpp listed_upscaler.cpp scene.cpp)
target_include_directories(vernier_example_listed PUBLIC .)
target_link_libraries(vernier_example_listed PUBLIC vernier_example_game)

add_executable(vernier_example_pass_list main.cpp)
target_link_libraries(vernier_example_pass_list PRIVATE vernier_example_listed)

if(VERNIER_BUILD_TESTS)
  add_test(NAME Example.PassListRuns COMMAND vernier_example_pass_list pass_list.ppm)
  set_tests_properties(Example.PassListRuns PROPERTIES LABELS gpu)
endif()
