// A context's two descriptors, checked against each other and against the device.
#pragma once

#include "backends/vulkan/pass_pipelines.hpp"

namespace vernier::vulkan {

struct ContextSetup {
    // A null `technique` means desc->upscaler.
    vnr_result init(const Device& device, const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc,
                    const Technique* technique);

    vnr_result requirements(const Device& device, vnr_vk_requirements& requirements) const;

    Setup core;
    vnr_vk_context_desc vulkan{};
    OutputSetup output;
};

}  // namespace vernier::vulkan
