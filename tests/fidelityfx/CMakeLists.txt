find_package(Imath REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)

add_executable(fidelityfx_tests drop_in_test.cpp swapchain_test.cpp)
target_include_directories(fidelityfx_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fidelityfx_tests PRIVATE
  vernier::vernier vernier_fidelityfx vernier_gpu_test vernier_test_processes Imath::Imath PkgConfig::xcb GTest::gmock)
if(VERNIER_BUILD_DUMP)
  target_compile_definitions(fidelityfx_tests PRIVATE VNR_FFX_DUMPS)
endif()
vernier_add_tests(fidelityfx_tests gpu)
