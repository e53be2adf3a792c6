# The drop-in for AMD's FidelityFX API. It holds a whole core and presenter, whose own objects it works with.
find_package(Threads REQUIRED)

# As for the core: the GPU does the work.
string(REPLACE -O3 -Os CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(vernier_fidelityfx SHARED
  api.cpp effect.cpp generator.cpp gpu.cpp queues.cpp recorder.cpp replacement.cpp swapchain.cpp upscaler.cpp versions.cpp
  ${PROJECT_SOURCE_DIR}/src/vendor/loader.cpp)
set_target_properties(vernier_fidelityfx PROPERTIES
  OUTPUT_NAME amd_fidelityfx_vk
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(vernier_fidelityfx PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(vernier_fidelityfx SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR} ${VERNIER_VULKAN_INCLUDE_DIR})
target_compile_definitions(vernier_fidelityfx PRIVATE VK_NO_PROTOTYPES NOMINMAX WIN32_LEAN_AND_MEAN)
target_link_libraries(vernier_fidelityfx PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
vernier_link_inside(vernier_fidelityfx vernier_present ${vernier_core_and_dumps})
vernier_export_only(vernier_fidelityfx exports.map)
if(VERNIER_BUILD_DUMP)
  target_compile_definitions(vernier_fidelityfx PRIVATE VNR_FFX_DUMPS)
endif()

if(WIN32)
  set_target_properties(vernier_fidelityfx PROPERTIES PREFIX "")
endif()
if(MINGW)
  target_compile_options(vernier_fidelityfx PRIVATE -Wno-format -Wno-cast-function-type)
endif()

foreach(pass IN ITEMS copy mask)
  vernier_add_shader(ffx_${pass} ${pass}.glsl STAGE compute TARGET vernier_fidelityfx)
endforeach()

# Alone in a folder that nothing searches. Anywhere else it could replace AMD's library in a program that never asked.
if(VERNIER_INSTALL)
  install(TARGETS vernier_fidelityfx COMPONENT fidelityfx
          LIBRARY DESTINATION lib/vernier/fidelityfx RUNTIME DESTINATION lib/vernier/fidelityfx
          ARCHIVE DESTINATION lib/vernier/fidelityfx)
endif()
