# scripts/fuzz builds these with the fuzz preset. Other builds only list them, for clang-tidy.
find_package(OpenEXR REQUIRED)

foreach(target manifest_fuzzer image_fuzzer)
  add_executable(${target} EXCLUDE_FROM_ALL ${target}.cpp)
  target_link_libraries(${target} PRIVATE vernier_sequence)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()

add_executable(profile_fuzzer EXCLUDE_FROM_ALL profile_fuzzer.cpp)
target_link_libraries(profile_fuzzer PRIVATE vernier_profile)
target_link_options(profile_fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(fuzz_seeds EXCLUDE_FROM_ALL fuzz_seeds.cpp)
target_link_libraries(fuzz_seeds PRIVATE vernier_sequence OpenEXR::OpenEXR)
