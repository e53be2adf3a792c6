#pragma once

#include "runner/device.hpp"

namespace vernier::tools {

// OpenGL ES or desktop OpenGL, with no display. Rows keep their order, so the host's conventions are as on Vulkan.
std::unique_ptr<Device> open_gl_device(const DeviceOptions& options);

}  // namespace vernier::tools
