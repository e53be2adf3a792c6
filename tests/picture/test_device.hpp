// The device that the picture tests run on. The environment variable VERNIER_TEST_ON names it: vulkan (the default),
// es32, es30, es30-no-float or gl.
#pragma once

#include "runner/device.hpp"

namespace vernier::tests {

// With them, any message of the validation layer or of OpenGL's debug output fails the running test.
tools::DeviceOptions test_device_options();

inline bool on_vulkan() { return test_device_options().backend == tools::Backend::kVulkan; }
inline bool has_compute() { return !test_device_options().es30; }

}  // namespace vernier::tests
