add_executable(present_tests mock_display.cpp presented_game.cpp presenter_test.cpp)
target_include_directories(present_tests PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(present_tests PRIVATE vernier::present vernier_gpu GTest::gtest_main)
vernier_add_tests(present_tests gpu MATRIX_ONLY "PresenterFigures.*")
