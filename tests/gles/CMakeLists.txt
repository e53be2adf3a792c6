find_package(glm REQUIRED)

add_executable(gles_tests auto_test.cpp errors_test.cpp frames_test.cpp resources_test.cpp state_test.cpp view.cpp)
target_include_directories(gles_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gles_tests PRIVATE
  glm::glm GTest::gtest_main vernier_averager vernier_gl_context vernier::vernier)
if(TARGET vernier_gles_example_game)
  target_link_libraries(gles_tests PRIVATE vernier_gles_example_game)
  target_compile_definitions(gles_tests PRIVATE VERNIER_HAS_EXAMPLE)
endif()

# Mesa gives its latest version whatever is asked for, unless these hold it back. It reads them once in a process.
set(later_es "-GL_ARB_ES3_1_compatibility -GL_ARB_ES3_2_compatibility")
set(Es32 VERNIER_TEST_GL=es32)
set(Es30 VERNIER_TEST_GL=es30 MESA_GLES_VERSION_OVERRIDE=3.0 "MESA_EXTENSION_OVERRIDE=${later_es}")
set(Desktop VERNIER_TEST_GL=desktop)
set(Desktop33 VERNIER_TEST_GL=desktop MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330)
foreach(api IN ITEMS Es32 Es30 Desktop Desktop33)
  add_test(NAME Gles.${api} COMMAND gles_tests --gtest_brief=1)
  set_tests_properties(Gles.${api} PROPERTIES LABELS gpu ENVIRONMENT "${${api}}")
endforeach()
