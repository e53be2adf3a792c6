include(GoogleTest)

# vernier_add_tests(PROGRAM LABEL [MATRIX_ONLY PATTERN... [EXCEPT PATTERN...]])
#
# Gives ctest the tests of a GoogleTest program. Those that match MATRIX_ONLY, and not EXCEPT, run only under
# `ctest -C matrix`. The patterns are those of --gtest_filter.
function(vernier_add_tests program label)
  cmake_parse_arguments(PARSE_ARGV 2 tests "" "" "MATRIX_ONLY;EXCEPT")
  list(JOIN tests_MATRIX_ONLY ":" slow)
  list(JOIN tests_EXCEPT ":" kept)
  gtest_discover_tests(${program} TEST_FILTER "*-${slow}" NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
  if(kept)
    gtest_discover_tests(${program} TEST_FILTER "${kept}" NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
  endif()
  if(slow)
    add_test(NAME Matrix.${program} CONFIGURATIONS matrix COMMAND ${program} --gtest_brief=1 "--gtest_filter=${slow}-${kept}")
    set_tests_properties(Matrix.${program} PROPERTIES LABELS ${label} TIMEOUT 7200)
  endif()
endfunction()
