// The formats that the host's images may have, and those of the techniques' own.
#pragma once

#include <array>
#include <cstddef>
#include <spirv/unified1/spirv.hpp>

#include "core/technique.hpp"
#include "vernier/vulkan.h"

namespace vernier::vulkan {

struct FormatInfo {
    VkFormat format;
    const char* name;
    uint32_t roles;  // a bit for each HostImage that the format can serve as
    VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;
    spv::ImageFormat storage = spv::ImageFormatUnknown;  // as a compute shader names it
};

inline constexpr size_t kFormatCount = 30;
extern const std::array<FormatInfo, kFormatCount> kFormats;

// Null if the format is not among kFormats.
const FormatInfo* find_format(VkFormat format);

VkFormat to_vulkan(Format format);

}  // namespace vernier::vulkan
