#include "backends/vulkan/formats.hpp"

#include "core/image_checks.hpp"

namespace vernier::vulkan {
namespace {

constexpr VkImageAspectFlags kColorAspect = VK_IMAGE_ASPECT_COLOR_BIT;
constexpr VkImageAspectFlags kDepthAspect = VK_IMAGE_ASPECT_DEPTH_BIT;
constexpr VkImageAspectFlags kBothAspects = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;

}  // namespace

#define VNR_FORMAT(name) VK_FORMAT_##name, #name
constexpr std::array<FormatInfo, kFormatCount> kFormats = std::to_array<FormatInfo>({
    {VNR_FORMAT(R16G16B16A16_SFLOAT), kHoldsPicture | kHoldsMotion | kHoldsScalar, kColorAspect,
     spv::ImageFormatRgba16f},
    {VNR_FORMAT(R32G32B32A32_SFLOAT), kHoldsPicture | kHoldsMotion | kHoldsScalar, kColorAspect,
     spv::ImageFormatRgba32f},
    {VNR_FORMAT(R8G8B8A8_UNORM), kHoldsPicture, kColorAspect, spv::ImageFormatRgba8},
    {VNR_FORMAT(R16G16B16A16_UNORM), kHoldsPicture, kColorAspect, spv::ImageFormatRgba16},
    {VNR_FORMAT(A2B10G10R10_UNORM_PACK32), kHoldsPicture, kColorAspect, spv::ImageFormatRgb10A2},
    {VNR_FORMAT(B10G11R11_UFLOAT_PACK32), kHoldsPicture, kColorAspect, spv::ImageFormatR11fG11fB10f},
    {VNR_FORMAT(R8G8B8A8_SRGB), kHoldsPicture},
    {VNR_FORMAT(B8G8R8A8_UNORM), kHoldsPicture},
    {VNR_FORMAT(B8G8R8A8_SRGB), kHoldsPicture},
    {VNR_FORMAT(A8B8G8R8_UNORM_PACK32), kHoldsPicture},
    {VNR_FORMAT(A8B8G8R8_SRGB_PACK32), kHoldsPicture},
    {VNR_FORMAT(A2R10G10B10_UNORM_PACK32), kHoldsPicture},
    {VNR_FORMAT(E5B9G9R9_UFLOAT_PACK32), kHoldsPicture},
    {VNR_FORMAT(R5G6B5_UNORM_PACK16), kHoldsPicture},
    {VNR_FORMAT(B5G6R5_UNORM_PACK16), kHoldsPicture},
    {VNR_FORMAT(R16G16_SFLOAT), kHoldsMotion | kHoldsScalar, kColorAspect, spv::ImageFormatRg16f},
    {VNR_FORMAT(R32G32_SFLOAT), kHoldsMotion | kHoldsScalar},
    {VNR_FORMAT(R16G16_SNORM), kHoldsMotion},
    {VNR_FORMAT(R16G16B16A16_SNORM), kHoldsMotion},
    {VNR_FORMAT(R8_UNORM), kHoldsMask, kColorAspect, spv::ImageFormatR8},
    {VNR_FORMAT(R8G8_UNORM), kHoldsMask},
    {VNR_FORMAT(R16_UNORM), kHoldsMask | kHoldsDepth},
    {VNR_FORMAT(R16_SFLOAT), kHoldsScalar, kColorAspect, spv::ImageFormatR16f},
    {VNR_FORMAT(R32_SFLOAT), kHoldsScalar | kHoldsDepth, kColorAspect, spv::ImageFormatR32f},
    {VNR_FORMAT(D32_SFLOAT), kHoldsDepth, kDepthAspect},
    {VNR_FORMAT(D16_UNORM), kHoldsDepth, kDepthAspect},
    {VNR_FORMAT(X8_D24_UNORM_PACK32), kHoldsDepth, kDepthAspect},
    {VNR_FORMAT(D32_SFLOAT_S8_UINT), kHoldsDepth, kBothAspects},
    {VNR_FORMAT(D24_UNORM_S8_UINT), kHoldsDepth, kBothAspects},
    {VNR_FORMAT(D16_UNORM_S8_UINT), kHoldsDepth, kBothAspects},
});
#undef VNR_FORMAT

const FormatInfo* find_format(VkFormat format) {
    for (const FormatInfo& info : kFormats) {
        if (info.format == format) {
            return &info;
        }
    }
    return nullptr;
}

VkFormat to_vulkan(Format format) {
    constexpr std::array kByFormat{VK_FORMAT_UNDEFINED,
                                   VK_FORMAT_R8_UNORM,
                                   VK_FORMAT_R8G8_UNORM,
                                   VK_FORMAT_R8G8B8A8_UNORM,
                                   VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                   VK_FORMAT_R16_SFLOAT,
                                   VK_FORMAT_R16G16_SFLOAT,
                                   VK_FORMAT_R16G16B16A16_SFLOAT,
                                   VK_FORMAT_R32_SFLOAT,
                                   VK_FORMAT_R32G32B32A32_SFLOAT};
    static_assert(kByFormat.size() == static_cast<size_t>(Format::rgba32f) + 1);
    return kByFormat[static_cast<size_t>(format)];
}

}  // namespace vernier::vulkan
