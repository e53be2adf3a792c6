find_package(glm REQUIRED)

add_executable(picture_tests
  classic_test.cpp
  conventions_test.cpp
  exposure_test.cpp
  forms_test.cpp
  history_test.cpp
  isolation_test.cpp
  opengl_test.cpp
  output_test.cpp
  picture_test.cpp
  sizes_test.cpp
  spatial_test.cpp
  test_device.cpp
  test_scene.cpp
  values_test.cpp
)
target_link_libraries(picture_tests PRIVATE vernier_gpu_test vernier_metrics vernier_runner glm::glm)
gtest_discover_tests(picture_tests PROPERTIES LABELS gpu)

# The same tests on other drivers. `slice` is a filter for those that always run; `ctest -C matrix` adds them all.
function(vernier_test_on driver environment program slice)
  add_test(NAME ${driver}.${program}.slice COMMAND ${program} --gtest_brief=1 --gtest_filter=${slice})
  set_tests_properties(${driver}.${program}.slice PROPERTIES LABELS gpu ENVIRONMENT "${environment}")
  foreach(shard RANGE 3)
    set(name ${driver}.${program}.all.${shard})
    add_test(NAME ${name} CONFIGURATIONS matrix COMMAND ${program} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES LABELS gpu TIMEOUT 1800
      ENVIRONMENT "${environment};GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()
