#include "backends/vulkan/context_setup.hpp"

#include <algorithm>

#include "backends/vulkan/output_hook.hpp"
#include "backends/vulkan/own_images.hpp"
#include "core/error.hpp"
#include "core/resolution.hpp"

namespace vernier::vulkan {
namespace {

vnr_result check_queue(const Device& device, const Setup& setup, uint32_t index) {
    const VkQueueFamilyProperties* family = device.queue_family(index);
    if (family == nullptr) {
        return fail(VNR_ERROR_VALUE, "queue_family_index is %u, and the device has no such family.", index);
    }
    if (setup.has_stage(VNR_STAGE_FRAGMENT) && (family->queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) {
        return fail(VNR_ERROR_UNSUPPORTED, "queue_family_index %u cannot draw; use VNR_STAGE_COMPUTE.", index);
    }
    if (setup.has_stage(VNR_STAGE_COMPUTE) && (family->queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
        return fail(VNR_ERROR_UNSUPPORTED, "queue_family_index %u cannot run compute shaders.", index);
    }
    if (setup.timers() && family->timestampValidBits == 0) {
        return fail(VNR_ERROR_UNSUPPORTED, "timers is set, but queue_family_index %u has no timestamps.", index);
    }
    return VNR_OK;
}

vnr_result read_rotation(VkSurfaceTransformFlagBitsKHR transform, Rotation& rotation) {
    const bool three_quarters = transform == VK_SURFACE_TRANSFORM_ROTATE_270_BIT_KHR;
    rotation = {.quarter = three_quarters || transform == VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR,
                .half = three_quarters || transform == VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR};
    if (rotation == Rotation{} && transform != 0 && transform != VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR) {
        return fail(VNR_ERROR_UNSUPPORTED, "pre_transform is 0x%x; Vernier takes the identity, or one rotation.",
                    static_cast<unsigned>(transform));
    }
    return VNR_OK;
}

vnr_result choose_output_format(const Device& device, Product product, VkFormat wanted, const FormatInfo*& format) {
    if (product == Product::kMotion) {
        format = find_format(VK_FORMAT_R16G16_SFLOAT);
        return VNR_OK;
    }
    if (product == Product::kMask) {
        constexpr std::array kMaskFormats{VK_FORMAT_R8_UNORM, VK_FORMAT_R16_SFLOAT, VK_FORMAT_R32_SFLOAT};
        wanted = wanted == VK_FORMAT_UNDEFINED ? kMaskFormats[0] : wanted;
        format = find_format(wanted);
        return std::ranges::count(kMaskFormats, wanted) != 0
                   ? VNR_OK
                   : fail(VNR_ERROR_FORMAT,
                          "output_format is VkFormat %d; a mask is R8_UNORM, R16_SFLOAT or R32_SFLOAT.", wanted);
    }
    format = find_format(wanted == VK_FORMAT_UNDEFINED ? VK_FORMAT_R16G16B16A16_SFLOAT : wanted);
    return format != nullptr && device.support(*format).serves_as(kOutputImage)
               ? VNR_OK
               : fail(VNR_ERROR_FORMAT, "output_format is VkFormat %d, which is not a picture format.", wanted);
}

vnr_result check_output(const Device& device, const Setup& setup, const FormatInfo& format) {
    VNR_TRY(check_output_format(setup, device.support(format)));
    if (!setup.host_use(kOutputImage).stored || format.storage != spv::ImageFormatUnknown) {
        return VNR_OK;
    }
    if (device.enabled_features().shaderStorageImageWriteWithoutFormat == VK_FALSE) {
        return fail(VNR_ERROR_FORMAT,
                    "output_format is %s, which compute can write only with shaderStorageImageWriteWithoutFormat. "
                    "Enable that, and pass it in vnr_vk_device_desc.enabled_features.",
                    format.name);
    }
    const bool reads = std::ranges::any_of(setup.variants(), [](const Variant& variant) {
        return variant.keep_alpha && variant.stage == VNR_STAGE_COMPUTE;
    });
    if (reads && device.enabled_features().shaderStorageImageReadWithoutFormat == VK_FALSE) {
        return fail(VNR_ERROR_FORMAT,
                    "output_format is %s, whose alpha compute can keep only with shaderStorageImageReadWithoutFormat.",
                    format.name);
    }
    return VNR_OK;
}

}  // namespace

vnr_result ContextSetup::init(const Device& device, const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc,
                              const Technique* technique) {
    VNR_TRY(require(desc, "desc"));
    vulkan = vk_desc == nullptr ? vnr_vk_context_desc{} : *vk_desc;
    VNR_TRY(check_reserved(vulkan, "vnr_vk_context_desc"));
    Platform platform{.float16 = device.has_float16(),
                      .matrices = device.matrices(),
                      .dot_products = device.dot_products(),
                      .hooked = vulkan.output_hook.module_count != 0};
    if (technique == nullptr) {  // what a helper writes is an input, and so upright
        VNR_TRY(read_rotation(vulkan.pre_transform, platform.rotation));
    }
    VNR_TRY(core.init(*desc, technique, platform));

    VNR_TRY(check_size(desc->display_size, "display_size",
                       platform.rotation.swap(device.largest_image(core.host_use(kOutputImage))), "the device allows"));
    VNR_TRY(device.check_support(core));
    VNR_TRY(check_queue(device, core, vulkan.queue_family_index));
    output.ui_subpass = vulkan.ui_subpass;
    if (output.ui_subpass && !core.has_stage(VNR_STAGE_FRAGMENT)) {
        return fail(VNR_ERROR_UNSUPPORTED, "ui_subpass needs options with VNR_STAGE_FRAGMENT.");
    }
    VNR_TRY(choose_output_format(device, core.technique().product, vulkan.output_format, output.format));
    VNR_TRY(check_output(device, core, *output.format));
    output.hook = vulkan.output_hook;
    return check_hook(output.hook, core);
}

vnr_result ContextSetup::requirements(const Device& device, vnr_vk_requirements& requirements) const {
    OwnImages images;
    VNR_TRY(images.create(device, core));

    const Variant& variant = core.choices()[0].base();
    const auto input = [&](HostImage image) {
        const ImageUse& use = core.host_use(image);
        return use.any() ? vnr_vk_image_use{usage_flags(use), sampled_state(variant.stage, VK_IMAGE_LAYOUT_UNDEFINED)}
                         : vnr_vk_image_use{};
    };
    requirements = {
        .color = input(kColorImage),
        .depth = input(kDepthImage),
        .motion = input(kMotionImage),
        .reactive = input(kReactiveImage),
        .exposure = input(kExposureImage),
        .output = {usage_flags(core.host_use(kOutputImage)), target_state(variant.stage, variant.keep_alpha)},
        .persistent_memory = images.persistent_needs(),
        .scratch_memory = images.scratch_needs()};
    return VNR_OK;
}

}  // namespace vernier::vulkan
