# vernier::present, the library behind vernier/present.h. It uses the core through its public API alone.
if(NOT vulkan IN_LIST vernier_backends OR NOT interpolation IN_LIST vernier_techniques)
  message(FATAL_ERROR "VERNIER_BUILD_PRESENT needs vulkan in VERNIER_BACKENDS, and interpolation in VERNIER_TECHNIQUES.")
endif()
include(GNUInstallDirs)
find_package(Threads REQUIRED)

# As for the core: the GPU does the work.
string(REPLACE -O3 -Os CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(vernier_present api.cpp generator.cpp gpu.cpp picture.cpp presenter.cpp swapchain.cpp timing.cpp)
add_library(vernier::present ALIAS vernier_present)
set_target_properties(vernier_present PROPERTIES
  EXPORT_NAME present
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  DEFINE_SYMBOL VNR_BUILDING_SHARED)
target_include_directories(vernier_present PRIVATE ..)
target_include_directories(vernier_present SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
target_compile_definitions(vernier_present PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(vernier_present PUBLIC vernier::vernier PRIVATE Threads::Threads)

if(VERNIER_INSTALL)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vernier)
  install(TARGETS vernier_present EXPORT vernier-present COMPONENT present)
  install(EXPORT vernier-present NAMESPACE vernier:: FILE vernier-present-targets.cmake DESTINATION ${package_folder}
          COMPONENT present)
  install(FILES vernier-present.cmake DESTINATION ${package_folder} COMPONENT present)
endif()
