add_library(vernier_vulkan_spy OBJECT vulkan_spy.cpp)
target_include_directories(vernier_vulkan_spy PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_include_directories(vernier_vulkan_spy SYSTEM PUBLIC ${VERNIER_VULKAN_INCLUDE_DIR})
target_link_libraries(vernier_vulkan_spy PUBLIC vernier::vernier)

add_library(vernier_random_host OBJECT random_host.cpp)
target_include_directories(vernier_random_host PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vernier_random_host PUBLIC vernier::vernier)

add_library(vernier_weights_file INTERFACE)
target_include_directories(vernier_weights_file INTERFACE ${PROJECT_SOURCE_DIR}/tests)
if(NOT CMAKE_CROSSCOMPILING) # Debian's cross compilers come without it
  find_package(ZLIB REQUIRED)
  target_link_libraries(vernier_weights_file INTERFACE ZLIB::ZLIB)
endif()
target_compile_definitions(vernier_weights_file INTERFACE
  VERNIER_SHIPPED_WEIGHTS="${PROJECT_SOURCE_DIR}/src/techniques/neural/default.vnrw")

# Compiled as a user would, with no optimiser and nothing of ours.
add_library(vernier_averager OBJECT averager.cpp)
target_include_directories(vernier_averager PRIVATE ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vernier_averager PUBLIC vernier::vernier)
foreach(pass IN ITEMS BLEND SHOW)
  foreach(stage IN ITEMS frag comp)
    add_custom_command(
      OUTPUT averager_${pass}_${stage}.inc
      COMMAND ${VERNIER_GLSLANG} --quiet -V -x -S ${stage} -D${pass} -D$<IF:$<STREQUAL:${stage},comp>,COMPUTE,FRAGMENT>
              -o averager_${pass}_${stage}.inc ${CMAKE_CURRENT_SOURCE_DIR}/averager.glsl
      DEPENDS averager.glsl
      VERBATIM)
    target_sources(vernier_averager PRIVATE averager_${pass}_${stage}.inc)
  endforeach()
endforeach()

# Each public header must compile alone: the C ones as C99 and as C++11, the C++ one as C++11 without exceptions.
set(header_sources "")
foreach(entry IN ITEMS vernier.h:c vernier.h:cpp vulkan.h:c vulkan.h:cpp custom.h:c custom.h:cpp pass_list.h:c pass_list.h:cpp
                       gles.h:c gles.h:cpp auto.h:c auto.h:cpp dynamic_resolution.h:c dynamic_resolution.h:cpp
                       constants.h:c constants.h:cpp draws.h:c draws.h:cpp
                       pacing.h:c pacing.h:cpp present.h:c present.h:cpp vernier.hpp:cpp)
  string(REGEX REPLACE ":.*" "" header ${entry})
  string(REPLACE ":" "." source ${entry})
  file(CONFIGURE OUTPUT alone/${source} CONTENT "#include <vernier/${header}>\n")
  list(APPEND header_sources ${CMAKE_CURRENT_BINARY_DIR}/alone/${source})
endforeach()
add_library(vernier_headers_alone OBJECT ${header_sources})
target_include_directories(vernier_headers_alone SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
target_link_libraries(vernier_headers_alone PRIVATE vernier::vernier)
set_target_properties(vernier_headers_alone PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11 EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
if(NOT MSVC)
  target_compile_options(vernier_headers_alone PRIVATE -pedantic-errors -fno-exceptions)
endif()

add_executable(core_cpu_tests
  abi.c api_test.cpp auto_rules_test.cpp auto_test.cpp debug_views_test.cpp errors_test.cpp forms_test.cpp
  hook_test.cpp interpolation_api_test.cpp resources_test.cpp tiler_test.cpp upscaler_test.cpp warnings_test.cpp)
vernier_add_output_hook(core_cpu_tests fast_hook hook.glsl UPSCALERS fast STAGES fragment)
target_include_directories(core_cpu_tests SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR})
if(NOT BUILD_SHARED_LIBS) # these reach behind the C API
  target_sources(core_cpu_tests PRIVATE auto_search_test.cpp technique_test.cpp timeline_test.cpp)
  if(TARGET ZLIB::ZLIB)
    target_sources(core_cpu_tests PRIVATE network_test.cpp)
  endif()
endif()
target_sources(core_cpu_tests PRIVATE custom_test.cpp) # last, since what it registers stays
target_compile_definitions(core_cpu_tests PRIVATE VERNIER_PROJECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(core_cpu_tests PRIVATE vernier_averager vernier_random_host vernier_vulkan_spy vernier_weights_file
                      GTest::gmock GTest::gtest_main)
add_dependencies(core_cpu_tests vernier_headers_alone)
vernier_add_tests(core_cpu_tests cpu SHARDS 2)

add_test(NAME Guide.SnippetsComeFromTheExample
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/snippets_test.cmake)
add_test(NAME Guide.LinksLeadSomewhere
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/links_test.cmake)
set_tests_properties(Guide.SnippetsComeFromTheExample Guide.LinksLeadSomewhere PROPERTIES LABELS cpu)

# Only so that clang-tidy knows how the package test's sources are compiled.
add_library(package_game OBJECT package/game.c package/part.c package/upscale.c)
set_target_properties(package_game PROPERTIES UNITY_BUILD OFF)
target_include_directories(package_game SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
target_link_libraries(package_game PRIVATE vernier::vernier)
vernier_add_output_hook(package_game game_hook hook.glsl UPSCALERS bilinear STAGES fragment)

add_test(NAME Package.AnUnknownTechniqueIsNamed
         COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B misspelt -G ${CMAKE_GENERATOR} -DVERNIER_TECHNIQUES=fast,spacial)
set_tests_properties(Package.AnUnknownTechniqueIsNamed PROPERTIES
  LABELS package PASS_REGULAR_EXPRESSION "CMake Error.*VERNIER_TECHNIQUES has \"spacial\".*spatial")

function(add_package_test mode)
  add_test(NAME Package.${mode}
           COMMAND ${CMAKE_COMMAND} -DMODE=${mode} ${ARGN} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${mode}
                   -DGENERATOR=${CMAKE_GENERATOR} -P ${CMAKE_CURRENT_SOURCE_DIR}/package_test.cmake)
  set_tests_properties(Package.${mode} PROPERTIES LABELS package COST 50)
endfunction()
add_package_test(add_subdirectory -DSOURCE=${PROJECT_SOURCE_DIR})
if(VERNIER_INSTALL AND VERNIER_BUILD_TOOLS AND VERNIER_BUILD_DUMP)
  foreach(mode IN ITEMS find_package pkg-config)
    add_package_test(${mode} -DBUILD=${PROJECT_BINARY_DIR} -DPARTS=constants,dump,present,vendor)
  endforeach()
endif()
