add_executable(scaling_tests scaling_test.cpp)
target_link_libraries(scaling_tests PRIVATE vernier_plays)
vernier_add_tests(scaling_tests layer-motion MATRIX_ONLY "*.Long*")
