// What the layer learns from a game's SPIR-V.
#pragma once

#include "layer/tracking/device.hpp"

namespace vernier::layer {

std::shared_ptr<const Shader> describe_shader(const Device& device, const VkShaderModuleCreateInfo& info);

}  // namespace vernier::layer
