find_package(fmt REQUIRED)

# Where each of the library's shaders comes from, for shader_lab.cpp.
get_property(shader_sources GLOBAL PROPERTY VERNIER_SHADER_SOURCES)
list(JOIN shader_sources "\n" shader_sources)
file(CONFIGURE OUTPUT shader_sources.txt CONTENT "${shader_sources}\n")

add_executable(vernier_unity_generator
  csharp_numbers.cpp csharp_tables.cpp hlsl.cpp layout.cpp main.cpp package.cpp shader_lab.cpp text.cpp variants.cpp)
target_include_directories(vernier_unity_generator PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vernier_unity_generator PRIVATE vernier::vernier fmt::fmt)
target_compile_definitions(vernier_unity_generator PRIVATE
  VERNIER_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}/src"
  VERNIER_SHADER_SOURCES="${CMAKE_CURRENT_BINARY_DIR}/shader_sources.txt"
  VERNIER_AUTO_RULES="${PROJECT_BINARY_DIR}/src/generated/auto_rules.inc")
# It runs for a moment, and takes far longer to optimise.
string(REGEX REPLACE "-O[23]" -O0 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(package ${PROJECT_SOURCE_DIR}/integrations/unity)
add_custom_target(unity_package COMMAND vernier_unity_generator write ${package} VERBATIM)
if(VERNIER_BUILD_TESTS)
  add_test(NAME UnityPackage.IsCurrent COMMAND vernier_unity_generator check ${package})
  set_tests_properties(UnityPackage.IsCurrent PROPERTIES LABELS package)
endif()
