// The formats that a profile can name: those that games draw to.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace vernier::layer {

struct TargetFormat {
    enum Trait : uint32_t {
        kAlpha = 1,
        kFloat = 2,
        kWide = 4,  // a half cannot hold every value of a channel
        kDepth = 8,
        kStencil = 16,
    };

    VkFormat format;
    std::string_view name;  // without VK_FORMAT_
    uint32_t traits;

    [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
};

inline constexpr auto kTargetFormats = [] {
    using enum TargetFormat::Trait;
#define VNR_FORMAT(name, traits) \
    TargetFormat { VK_FORMAT_##name, #name, traits }
    return std::array{VNR_FORMAT(R8_UNORM, 0),
                      VNR_FORMAT(R8G8_UNORM, 0),
                      VNR_FORMAT(R8G8_SNORM, 0),
                      VNR_FORMAT(R5G6B5_UNORM_PACK16, 0),
                      VNR_FORMAT(B5G6R5_UNORM_PACK16, 0),
                      VNR_FORMAT(R8G8B8A8_UNORM, kAlpha),
                      VNR_FORMAT(R8G8B8A8_SNORM, kAlpha),
                      VNR_FORMAT(R8G8B8A8_SRGB, kAlpha),
                      VNR_FORMAT(B8G8R8A8_UNORM, kAlpha),
                      VNR_FORMAT(B8G8R8A8_SRGB, kAlpha),
                      VNR_FORMAT(A8B8G8R8_UNORM_PACK32, kAlpha),
                      VNR_FORMAT(A8B8G8R8_SRGB_PACK32, kAlpha),
                      VNR_FORMAT(A2R10G10B10_UNORM_PACK32, kAlpha),
                      VNR_FORMAT(A2B10G10R10_UNORM_PACK32, kAlpha),
                      VNR_FORMAT(B10G11R11_UFLOAT_PACK32, kFloat),
                      VNR_FORMAT(R16_UNORM, kWide),
                      VNR_FORMAT(R16_SFLOAT, kFloat),
                      VNR_FORMAT(R16G16_UNORM, kWide),
                      VNR_FORMAT(R16G16_SNORM, kWide),
                      VNR_FORMAT(R16G16_SFLOAT, kFloat),
                      VNR_FORMAT(R16G16B16A16_UNORM, kAlpha | kWide),
                      VNR_FORMAT(R16G16B16A16_SNORM, kAlpha | kWide),
                      VNR_FORMAT(R16G16B16A16_SFLOAT, kAlpha | kFloat),
                      VNR_FORMAT(R32_SFLOAT, kFloat | kWide),
                      VNR_FORMAT(R32G32_SFLOAT, kFloat | kWide),
                      VNR_FORMAT(R32G32B32A32_SFLOAT, kAlpha | kFloat | kWide),
                      VNR_FORMAT(D16_UNORM, kDepth),
                      VNR_FORMAT(X8_D24_UNORM_PACK32, kDepth),
                      VNR_FORMAT(D32_SFLOAT, kDepth),
                      VNR_FORMAT(D16_UNORM_S8_UINT, kDepth | kStencil),
                      VNR_FORMAT(D24_UNORM_S8_UINT, kDepth | kStencil),
                      VNR_FORMAT(D32_SFLOAT_S8_UINT, kDepth | kStencil)};
#undef VNR_FORMAT
}();

// Null if a profile cannot name it.
inline const TargetFormat* find_target_format(VkFormat format) {
    const auto* found = std::ranges::find(kTargetFormats, format, &TargetFormat::format);
    return found == kTargetFormats.end() ? nullptr : found;
}

}  // namespace vernier::layer
