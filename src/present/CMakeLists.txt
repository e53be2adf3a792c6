# vernier::present, the library behind vernier/present.h. It uses the core through its public API alone.
if(NOT vulkan IN_LIST vernier_backends OR NOT interpolation IN_LIST vernier_techniques)
  message(FATAL_ERROR "VERNIER_BUILD_PRESENT needs vulkan in VERNIER_BACKENDS, and interpolation in VERNIER_TECHNIQUES.")
endif()
find_package(Threads REQUIRED)

# As for the core: the GPU does the work.
string(REPLACE -O3 -Os CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

vernier_add_library(vernier_present api.cpp generator.cpp gpu.cpp picture.cpp presenter.cpp swapchain.cpp timing.cpp)
target_include_directories(vernier_present PRIVATE ..)
target_include_directories(vernier_present SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
target_compile_definitions(vernier_present PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(vernier_present PUBLIC vernier::vernier PRIVATE Threads::Threads)
if(BUILD_SHARED_LIBS AND UNIX AND NOT APPLE) # a game's own run path does not lead from here to the core
  set_property(TARGET vernier_present APPEND PROPERTY INSTALL_RPATH $ORIGIN)
endif()
