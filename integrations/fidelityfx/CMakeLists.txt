# The drop-in for AMD's FidelityFX API. It holds a whole core and presenter, whose own objects it works with.
include(GNUInstallDirs)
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

if(BUILD_SHARED_LIBS)
  target_sources(vernier_fidelityfx PRIVATE $<TARGET_OBJECTS:vernier> $<TARGET_OBJECTS:vernier_present>)
else()
  target_link_libraries(vernier_fidelityfx PRIVATE vernier::present)
endif()
if(VERNIER_BUILD_DUMP)
  target_compile_definitions(vernier_fidelityfx PRIVATE VNR_FFX_DUMPS)
  if(BUILD_SHARED_LIBS)
    target_sources(vernier_fidelityfx PRIVATE $<TARGET_OBJECTS:vernier_dump>)
    target_link_libraries(vernier_fidelityfx PRIVATE vernier_sequence)
  else()
    target_link_libraries(vernier_fidelityfx PRIVATE vernier::dump)
  endif()
endif()

if(WIN32)
  set_target_properties(vernier_fidelityfx PROPERTIES PREFIX "")
elseif(NOT APPLE) # or the game would see the C++ library's templates too
  target_link_options(vernier_fidelityfx PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
if(MINGW)
  target_compile_options(vernier_fidelityfx PRIVATE -Wno-format -Wno-cast-function-type)
endif()

foreach(pass IN ITEMS copy mask)
  vernier_add_shader(ffx_${pass} ${pass}.glsl STAGE compute TARGET vernier_fidelityfx)
endforeach()

if(VERNIER_INSTALL) # out of the system's search path, where it would replace AMD's for every program
  set(folder ${CMAKE_INSTALL_LIBDIR}/vernier)
  install(TARGETS vernier_fidelityfx LIBRARY DESTINATION ${folder} COMPONENT fidelityfx
                                     RUNTIME DESTINATION ${folder} COMPONENT fidelityfx)
endif()
