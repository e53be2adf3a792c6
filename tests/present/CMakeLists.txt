add_executable(present_tests mock_display.cpp presented_game.cpp presenter_test.cpp)
target_include_directories(present_tests PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(present_tests PRIVATE vernier::present vernier_gpu GTest::gtest_main)
vernier_add_tests(present_tests gpu MATRIX_ONLY "PresenterFigures.*")

# A thousand generated frames for each number of images and kind of queue.
add_test(NAME Long.presenter CONFIGURATIONS matrix COMMAND present_tests --gtest_brief=1 --gtest_filter=Presenter.*)
set_tests_properties(Long.presenter PROPERTIES LABELS gpu ENVIRONMENT VERNIER_TEST_RUNS=1000)
