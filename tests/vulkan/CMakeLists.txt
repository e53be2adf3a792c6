find_package(glm REQUIRED)
find_package(Threads REQUIRED)

add_executable(vulkan_tests
  bilinear_test.cpp camera_motion_test.cpp custom_test.cpp formats_test.cpp forms_test.cpp lifetime_test.cpp
  output_hook_test.cpp reactive_mask_test.cpp render_graph_test.cpp
  rotation_test.cpp view.cpp)
target_link_libraries(vulkan_tests PRIVATE glm::glm Threads::Threads vernier_averager vernier_vulkan_spy vernier_gpu_test)
vernier_add_output_hook(vulkan_tests every_hook ../core/hook.glsl)
vernier_add_output_hook(vulkan_tests half_hook ../core/hook.glsl UPSCALERS fast STAGES fragment HALF_PRECISION)

# As a host without CMake would, with the command of docs/output-hook.md.
get_target_property(hook_folder vernier VERNIER_HOOK_FOLDER)
configure_file(../core/hook.glsl by_hand/vernier_hook.glsl COPYONLY)
foreach(pass IN ITEMS fast_resolve_fragment.frag fast_fused_compute.comp)
  add_custom_command(
    OUTPUT by_hand/${pass}.inc
    COMMAND ${VERNIER_GLSLANG} --quiet --target-env vulkan1.1 --nan-clamp -Iby_hand -x -o by_hand/${pass}.inc
            ${hook_folder}/${pass}
    DEPENDS vernier ${CMAKE_CURRENT_BINARY_DIR}/by_hand/vernier_hook.glsl
    VERBATIM)
  target_sources(vulkan_tests PRIVATE by_hand/${pass}.inc)
endforeach()
target_include_directories(vulkan_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(TARGET vernier_example_game)
  target_sources(vulkan_tests PRIVATE auto_test.cpp example_test.cpp pixel_art_test.cpp)
  target_link_libraries(vulkan_tests PRIVATE vernier_example_auto vernier_example_game vernier_example_pixel_art)
endif()
vernier_add_tests(vulkan_tests gpu SHARDS 2 MATRIX_ONLY "*/neural_*" EXCEPT "*.PoisonedHostMemory*/neural_*")
