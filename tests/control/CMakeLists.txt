add_library(vernier_simulation STATIC simulation.cpp stepper.cpp trials.cpp world.cpp)
target_include_directories(vernier_simulation PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vernier_simulation PUBLIC vernier::vernier)

add_executable(control_tests controller_test.cpp options_test.cpp pacing_test.cpp simulation_test.cpp)
target_link_libraries(control_tests PRIVATE vernier_simulation GTest::gtest_main)
vernier_add_tests(control_tests cpu)

if(VERNIER_BUILD_TOOLS)
  find_package(fmt REQUIRED)
  add_executable(resolution_report plot.cpp report.cpp)
  target_link_libraries(resolution_report PRIVATE vernier_simulation fmt::fmt)
endif()
