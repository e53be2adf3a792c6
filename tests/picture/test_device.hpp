// The device that the picture tests run on. The environment variable VERNIER_TEST_ON names it: vulkan (the default),
// es32, es30, es30-no-float or gl.
#pragma once

#include "runner/device.hpp"

namespace vernier::tests {

// With them, any message of the validation layer or of OpenGL's debug output fails the running test.
// VERNIER_TEST_VALIDATION=0 does without both, for a machine that lacks the layer.
tools::DeviceOptions test_device_options();

// Beside the usual device, where fp16 is mediump, Vulkan may offer one on which it is float16_t. Null if it does not.
std::unique_ptr<tools::Device> open_float16_device();

inline bool on_vulkan() { return test_device_options().backend == tools::Backend::kVulkan; }
inline bool has_compute() { return !test_device_options().es30; }

// As VERNIER_TEST_INFERENCE says.
vnr_inference tested_inference();

}  // namespace vernier::tests
