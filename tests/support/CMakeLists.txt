add_library(vernier_gpu_test INTERFACE)
target_include_directories(vernier_gpu_test INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(vernier_gpu_test INTERFACE vernier_gpu GTest::gtest_main)

add_library(vernier_test_processes STATIC child_process.cpp)
target_include_directories(vernier_test_processes PUBLIC ${PROJECT_SOURCE_DIR}/tests)

add_executable(gpu_helper_tests gpu_helper_test.cpp)
target_link_libraries(gpu_helper_tests PRIVATE vernier_gpu_test)
vernier_add_tests(gpu_helper_tests gpu)
