// Fits a module to the targets that one pipeline has, which spares the library a module for each case.
#pragma once

#include <optional>

#include "backends/vulkan/owned.hpp"
#include "core/spirv.hpp"

namespace vernier::vulkan {

struct Fitting {
    vnr_stage stage = VNR_STAGE_FRAGMENT;
    uint32_t absent_targets = 0;  // a bit for each target number

    // Dispatches that write the host's output, which shaders declare as a readable rgba16f image.
    std::optional<uint32_t> output_target;
    spv::ImageFormat output_format = spv::ImageFormatRgba16f;
    bool reads_output = false;
};

vnr_result create_module(const Device& device, Spirv spirv, OwnedShaderModule& shader_module);
vnr_result create_fitted_module(const Device& device, Spirv spirv, const Fitting& fitting,
                                OwnedShaderModule& shader_module);

}  // namespace vernier::vulkan
