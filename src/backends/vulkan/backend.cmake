# The headers alone: the host hands over Vulkan's functions, so the loader is not linked.
find_path(VERNIER_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
target_include_directories(vernier SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
target_compile_definitions(vernier PRIVATE VK_NO_PROTOTYPES)

target_sources(vernier PRIVATE
  backends/vulkan/api.cpp
  backends/vulkan/auto.cpp
  backends/vulkan/barriers.cpp
  backends/vulkan/context.cpp
  backends/vulkan/context_setup.cpp
  backends/vulkan/device.cpp
  backends/vulkan/formats.cpp
  backends/vulkan/frame_slots.cpp
  backends/vulkan/functions.cpp
  backends/vulkan/host_images.cpp
  backends/vulkan/memory.cpp
  backends/vulkan/output_hook.cpp
  backends/vulkan/own_images.cpp
  backends/vulkan/pass_pipelines.cpp
  backends/vulkan/recording.cpp
  backends/vulkan/render_passes.cpp
  backends/vulkan/timers.cpp)
