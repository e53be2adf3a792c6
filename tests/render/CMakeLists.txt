find_package(nlohmann_json REQUIRED)

add_executable(render_cpu_tests gltf_test.cpp shot_test.cpp)
target_include_directories(render_cpu_tests PRIVATE ..)
target_link_libraries(render_cpu_tests PRIVATE
  vernier_scenes nlohmann_json::nlohmann_json ${STB_LIBRARY} GTest::gmock GTest::gtest_main)
vernier_add_tests(render_cpu_tests cpu)

add_executable(render_gpu_tests command_test.cpp film_test.cpp live_test.cpp)
add_dependencies(render_gpu_tests vernier_program)
target_compile_definitions(render_gpu_tests PRIVATE VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>")
target_link_libraries(render_gpu_tests PRIVATE vernier_render vernier_gpu_test GTest::gmock)
vernier_add_tests(render_gpu_tests gpu)
