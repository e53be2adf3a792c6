// Checks the modules that a host compiled with its output hook, and picks the one for a pipeline.
#pragma once

#include "core/setup.hpp"
#include "vernier/vulkan.h"

namespace vernier::vulkan {

// Also that it has a module for every variant of the setup.
vnr_result check_hook(const vnr_vk_output_hook& hook, const Setup& setup);

// Empty if the hook has none.
Spirv find_hook_module(const vnr_vk_output_hook& hook, const Shader& shader, const Variant& variant);

// Whether a frame brings what the hook needs.
vnr_result check_hook_frame(const vnr_vk_output_hook& hook, const vnr_vk_frame& frame);

}  // namespace vernier::vulkan
