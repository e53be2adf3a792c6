find_package(SDL2 REQUIRED)

add_executable(vernier_example_presenter main.cpp presenting.cpp)
target_link_libraries(vernier_example_presenter PRIVATE vernier_example_game vernier::present SDL2::SDL2)

if(VERNIER_BUILD_TESTS)
  add_test(NAME Example.Presents CONFIGURATIONS matrix COMMAND xvfb-run -a $<TARGET_FILE:vernier_example_presenter> 100)
  set_tests_properties(Example.Presents PROPERTIES LABELS gpu PASS_REGULAR_EXPRESSION "^100 real frames and [1-9]")
endif()
