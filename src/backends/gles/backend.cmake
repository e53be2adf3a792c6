# The Khronos headers alone, which serve desktop GL too: the host hands over GL's functions, so no library is linked.
find_path(VERNIER_GLES_INCLUDE_DIR GLES3/gl32.h REQUIRED)
target_include_directories(vernier SYSTEM PRIVATE ${VERNIER_GLES_INCLUDE_DIR})

target_sources(vernier PRIVATE
  backends/gles/api.cpp
  backends/gles/auto.cpp
  backends/gles/context.cpp
  backends/gles/context_setup.cpp
  backends/gles/device.cpp
  backends/gles/driver.cpp
  backends/gles/formats.cpp
  backends/gles/host_images.cpp
  backends/gles/linking.cpp
  backends/gles/output_hook.cpp
  backends/gles/programs.cpp
  backends/gles/recording.cpp
  backends/gles/state.cpp
  backends/gles/timers.cpp)
