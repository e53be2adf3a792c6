find_package(glm REQUIRED)

add_library(vernier_test_device STATIC test_device.cpp)
target_link_libraries(vernier_test_device PUBLIC vernier_gpu_test vernier_runner)

add_executable(picture_tests
  classic_test.cpp
  conventions_test.cpp
  debug_views_test.cpp
  dynamic_resolution_test.cpp
  exposure_test.cpp
  forms_test.cpp
  history_test.cpp
  interpolation_test.cpp
  isolation_test.cpp
  network_test.cpp
  opengl_test.cpp
  output_test.cpp
  picture_test.cpp
  poisoned_context.cpp
  random_test.cpp
  sizes_test.cpp
  spatial_test.cpp
  test_scene.cpp
  thin_lines_test.cpp
  values_test.cpp
)
target_link_libraries(picture_tests PRIVATE
  vernier_averager vernier_gl_context vernier_metrics vernier_random_host vernier_test_device vernier_weights_file
  glm::glm)
# Its patterns are sampled 64 times a pixel.
set_source_files_properties(test_scene.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O3$<SEMICOLON>-fno-trapping-math>
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

# EveryUpscaler's tests show that both stages give one picture. So by default `fast` takes these as draws, and `quality`
# as dispatches.
set(one_stage_is_enough
  HalfPrecision.* Metering.* OwnSharpening.* RandomFrames.* Sharpening.* SinglePass.* StillCamera.* TemporalUpscaler.*
  TrainedUpscaler.*)
list(TRANSFORM one_stage_is_enough REPLACE ".+" "\\0/fast_compute;\\0/quality_fragment" OUTPUT_VARIABLE other_stage)
set(random_rivals sgsr2 fsr1 nis)
list(TRANSFORM random_rivals REPLACE ".+" "RandomFrames.*/\\0_*")
# lavapipe takes seconds over each context of neural. These need one each, with the same shaders.
set(neural_slice RecoversFromNonFiniteMotion IgnoresWhatLiesOutside KeepsBrightPatches)
list(TRANSFORM neural_slice REPLACE ".+" "*.\\0*/neural_*")
vernier_add_tests(picture_tests gpu SHARDS 4 ALONE "LongRun.*"
                  MATRIX_ONLY ${other_stage} ${random_rivals} "*.TwoThousandFrames*" "RandomInterpolation.*" "*/neural_*"
                  EXCEPT ${neural_slice})

add_test(NAME debug_views.every_form CONFIGURATIONS matrix
         COMMAND picture_tests --gtest_also_run_disabled_tests --gtest_filter=DebugViews.DISABLED_*)
set_tests_properties(debug_views.every_form PROPERTIES LABELS gpu)

# The same tests on other drivers. `slice` is a filter for those that always run; `ctest -C matrix` adds them all.
function(vernier_test_on driver environment program slice)
  add_test(NAME ${driver}.${program}.slice COMMAND ${program} --gtest_brief=1 --gtest_filter=${slice})
  set_tests_properties(${driver}.${program}.slice PROPERTIES LABELS gpu COST 50 ENVIRONMENT "${environment}")
  foreach(shard RANGE 3)
    set(name ${driver}.${program}.all.${shard})
    add_test(NAME ${name} CONFIGURATIONS matrix COMMAND ${program} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES LABELS gpu TIMEOUT 7200
      ENVIRONMENT "${environment};GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()

# Each upscaler in each stage and form, and for ES 3.0 what 16 bits would spoil.
set(every_form "OpenGl.GivesVulkansPicture*")
vernier_test_on(es32 VERNIER_TEST_ON=es32 picture_tests "${every_form}:*.TheEs30Path*/fsr1*:Poison.*/fast*:Random*/fast_f*:Interpolation.Vectors*")
vernier_test_on(es30 VERNIER_TEST_ON=es30 picture_tests "${every_form}:*.Stripes*EachAxis*:*.TellsTwoDepths*")
vernier_test_on(es30-no-float VERNIER_TEST_ON=es30-no-float picture_tests "DebugViews.Fast*:${every_form}")
vernier_test_on(gl VERNIER_TEST_ON=gl picture_tests "${every_form}:*.EndsOnTheDefaultFramebuffer*/fast*")

function(vernier_long_test name runs environment program filter)
  add_test(NAME Long.${name} CONFIGURATIONS matrix COMMAND ${program} --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(Long.${name} PROPERTIES LABELS gpu TIMEOUT 7200 ENVIRONMENT "VERNIER_TEST_RUNS=${runs};${environment}")
endfunction()

foreach(driver IN ITEMS vulkan es32)
  vernier_long_test(${driver}.frames 100 VERNIER_TEST_ON=${driver} picture_tests "LongRun.*")
  vernier_long_test(${driver}.random 5 VERNIER_TEST_ON=${driver} picture_tests "Poison.*:RandomFrames.*")
  vernier_long_test(${driver}.interpolation 9 VERNIER_TEST_ON=${driver} picture_tests "Interpolation.*:RandomInterpolation.*")
endforeach()
vernier_long_test(vulkan.frames_without_layer 100 VERNIER_TEST_VALIDATION=0 picture_tests "LongRun.*")
vernier_long_test(core 300 "" core_cpu_tests "*.RandomFrames*")
vernier_long_test(gles 100 "" gles_tests "ResourcesTest.*")
vernier_long_test(backend 1 "" vulkan_tests "AlikeTest.*")

# A second Vulkan driver, which has no float16_t. It is slow to compile.
find_file(VERNIER_SWIFTSHADER vk_swiftshader_icd.json PATHS /usr/lib/chromium DOC "SwiftShader's driver manifest")
if(VERNIER_SWIFTSHADER)
  set(swiftshader "VK_ICD_FILENAMES=${VERNIER_SWIFTSHADER};VK_DRIVER_FILES=${VERNIER_SWIFTSHADER}")
  vernier_test_on(swiftshader "${swiftshader}" picture_tests
                  "*.NeverGoesBelowBlack/*:*.RunsWithEveryOther*/fast_frag*:-*/quality_compute:*/neural_*")
  vernier_test_on(swiftshader "${swiftshader}" vulkan_tests "*Bilinear*")
else()
  message(WARNING "No tests will run on SwiftShader: install chromium-common, or set VERNIER_SWIFTSHADER.")
endif()
