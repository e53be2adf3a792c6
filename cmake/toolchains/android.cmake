# The NDK's own toolchain, which has the Vulkan and OpenGL ES headers but not SPIR-V's.
set(vernier_ndk_toolchain "$ENV{ANDROID_NDK_HOME}/build/cmake/android.toolchain.cmake")
if(NOT EXISTS "${vernier_ndk_toolchain}")
  message(FATAL_ERROR "Set the environment variable ANDROID_NDK_HOME to the folder of an Android NDK, r26 or later.")
endif()
include("${vernier_ndk_toolchain}")
include(${CMAKE_CURRENT_LIST_DIR}/borrow_headers.cmake)
vernier_borrow_headers(spirv)
