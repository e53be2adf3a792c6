include(GoogleTest)

if(VERNIER_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
  add_library(vernier_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/no_code.cpp)
  set_target_properties(vernier_test_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(vernier_test_headers PRIVATE GTest::gmock)
  target_precompile_headers(vernier_test_headers PRIVATE
    <algorithm> <bitset> <chrono> <cmath> <deque> <filesystem> <fstream> <future> <numeric> <random> <span> <gmock/gmock.h>)
endif()

# vernier_add_tests(PROGRAM LABEL [SHARDS COUNT [ALONE PATTERN...]] [MATRIX_ONLY PATTERN... [EXCEPT PATTERN...]])
#
# Gives ctest the tests of a GoogleTest program. Those that match MATRIX_ONLY, and not EXCEPT, run only under
# `ctest -C matrix`. The patterns are those of --gtest_filter.
#
# Each test is a process, which spends a tenth of a second loading drivers and unpacking shaders. With SHARDS, a build that
# joins the sources runs them in that many processes instead, but for those that match ALONE.
function(vernier_add_tests program label)
  cmake_parse_arguments(PARSE_ARGV 2 tests "" SHARDS "ALONE;MATRIX_ONLY;EXCEPT")
  list(APPEND tests_EXCEPT ${tests_ALONE})
  list(JOIN tests_MATRIX_ONLY ":" slow)
  list(JOIN tests_EXCEPT ":" kept)
  if(VERNIER_PRECOMPILE_HEADERS)
    target_precompile_headers(${program} REUSE_FROM vernier_test_headers)
    get_target_property(c_sources ${program} SOURCES)
    list(FILTER c_sources INCLUDE REGEX "\\.c$")
    set_source_files_properties(${c_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  endif()

  set(singly NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
  if(tests_SHARDS AND CMAKE_UNITY_BUILD)
    math(EXPR last "${tests_SHARDS} - 1")
    foreach(shard RANGE ${last})
      add_test(NAME ${program}.${shard} COMMAND ${program} --gtest_brief=1 "--gtest_filter=*-${slow}:${kept}")
      # ctest starts the costliest first.
      set_tests_properties(${program}.${shard} PROPERTIES LABELS ${label} COST 100 TIMEOUT 900
        ENVIRONMENT "GTEST_TOTAL_SHARDS=${tests_SHARDS};GTEST_SHARD_INDEX=${shard}")
    endforeach()
  else()
    gtest_discover_tests(${program} TEST_FILTER "*-${slow}:${kept}" ${singly})
  endif()
  if(kept)
    gtest_discover_tests(${program} TEST_FILTER "${kept}" ${singly})
  endif()
  if(slow)
    add_test(NAME Matrix.${program} CONFIGURATIONS matrix COMMAND ${program} --gtest_brief=1 "--gtest_filter=${slow}-${kept}")
    set_tests_properties(Matrix.${program} PROPERTIES LABELS ${label} TIMEOUT 7200)
  endif()
endfunction()
