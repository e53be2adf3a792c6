#include "backends/vulkan/device.hpp"

#include <algorithm>
#include <cinttypes>

#include "backends/vulkan/foreign.hpp"
#include "core/error.hpp"

namespace vernier::vulkan {

vnr_result Device::init() {
    VNR_TRY(functions_.load(desc_));
    vk().vkGetPhysicalDeviceProperties(desc_.physical_device, &properties_);
    if (properties_.apiVersion < VK_API_VERSION_1_1) {
        return fail(VNR_ERROR_UNSUPPORTED, "physical_device has Vulkan 1.0; Vernier needs 1.1.");
    }
    vk().vkGetPhysicalDeviceMemoryProperties(desc_.physical_device, &memory_properties_);
    vk().vkGetPhysicalDeviceQueueFamilyProperties(desc_.physical_device, &queue_family_count_, queue_families_.data());
    for (size_t index = 0; index < kFormatCount; ++index) {
        VkFormatProperties properties{};
        vk().vkGetPhysicalDeviceFormatProperties(desc_.physical_device, kFormats[index].format, &properties);
        format_features_[index] = properties.optimalTilingFeatures;
    }
    if (desc_.enabled_features != nullptr) {
        enabled_features_ = *desc_.enabled_features;
    }
    desc_.enabled_features = nullptr;  // the host need not keep it
    if ((desc_.cooperative_matrix || desc_.integer_dot_product) && !desc_.shader_float16) {
        return fail(VNR_ERROR_VALUE, "%s is set, which needs shader_float16 too.",
                    desc_.cooperative_matrix ? "cooperative_matrix" : "integer_dot_product");
    }
    dot_products_ = desc_.integer_dot_product ? find_dot_products() : DotProducts::kNone;
    return desc_.cooperative_matrix ? find_matrix_shapes() : VNR_OK;
}

DotProducts Device::find_dot_products() const {
    VkPhysicalDeviceShaderIntegerDotProductProperties products{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_PROPERTIES};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &products};
    vk().vkGetPhysicalDeviceProperties2(desc_.physical_device, &all);
    return products.integerDotProduct4x8BitPackedSignedAccelerated == VK_TRUE ? DotProducts::kAccelerated
                                                                              : DotProducts::kEmulated;
}

vnr_result Device::find_matrix_shapes() {
    VkPhysicalDeviceSubgroupProperties subgroups{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vk().vkGetPhysicalDeviceProperties2(desc_.physical_device, &all);

    std::array<VkCooperativeMatrixPropertiesKHR, 128> products{};
    products.fill({.sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR});
    auto count = static_cast<uint32_t>(products.size());
    const VkResult result =
        vk().vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(desc_.physical_device, &count, products.data());
    VNR_TRY(check_call(result == VK_INCOMPLETE ? VK_SUCCESS : result, "list its cooperative matrices"));
    for (const VkCooperativeMatrixPropertiesKHR& product : std::span(products).first(count)) {
        const std::array types{product.AType, product.BType, product.CType, product.ResultType};
        const bool suits = std::ranges::count(types, VK_COMPONENT_TYPE_FLOAT16_KHR) == std::ssize(types) &&
                           product.saturatingAccumulation == VK_FALSE && product.scope == VK_SCOPE_SUBGROUP_KHR;
        if (suits && matrices_.count < matrices_.shapes.size()) {
            matrices_.shapes[matrices_.count++] = {product.MSize, product.NSize, product.KSize, subgroups.subgroupSize,
                                                   limits().maxComputeSharedMemorySize};
        }
    }
    return VNR_OK;
}

bool Device::supports(const Technique& technique, vnr_stage stage) const {
    Setup setup;
    return setup.init({.display_size = {1, 1}, .options = {.stage = stage}}, &technique,
                      {.float16 = has_float16(), .matrices = matrices(), .dot_products = dot_products()}) == VNR_OK &&
           check_support(setup) == VNR_OK;
}

vnr_result Device::check_limits(const Technique& technique, const Pass& pass, const Variant& variant) const {
    const auto check = [&](uint32_t needed, uint32_t limit, const char* name) {
        return needed <= limit ? VNR_OK
                               : fail(VNR_ERROR_UNSUPPORTED, "%s needs a device whose %s is %u, not %u.",
                                      technique.info.id, name, needed, limit);
    };
    uint32_t buffers = 0;
    uint32_t targets = 0;
    for (const Binding& binding : pass.bindings) {
        buffers += binding.image->is_buffer() ? 1 : 0;
        targets += binding.is_target() && binding.applies_in(variant) ? 1 : 0;
    }
    VNR_TRY(check(pass.shared_bytes, limits().maxComputeSharedMemorySize, "maxComputeSharedMemorySize"));
    VNR_TRY(check(targets, limits().maxPerStageDescriptorStorageImages, "maxPerStageDescriptorStorageImages"));
    return check(buffers, limits().maxPerStageDescriptorStorageBuffers, "maxPerStageDescriptorStorageBuffers");
}

vnr_result Device::check_support(const Setup& setup) const {
    if (const Foreign* foreign = foreign_of(setup.technique())) {
        VNR_TRY(foreign->check_support(*this, setup));
    }
    for (const ImageUse& use : setup.own_images()) {
        if (!use.image->is_buffer()) {
            VNR_TRY(check_own_format(setup, use, support(*find_format(to_vulkan(use.image->format)))));
        } else if (const uint64_t bytes = setup.capacity().bytes_of(*use.image);
                   bytes > limits().maxStorageBufferRange) {
            return fail(VNR_ERROR_SIZE, "display_size needs a buffer of %" PRIu64 " bytes; the device allows %u.",
                        bytes, limits().maxStorageBufferRange);
        }
    }
    for (const Pass& pass : setup.technique().passes) {
        for (const Variant& variant : setup.variants()) {
            if (pass.runs_in(variant)) {
                VNR_TRY(check_limits(setup.technique(), pass, variant));
            }
        }
    }
    return check_work_groups(setup, {limits().maxComputeWorkGroupSize[0], limits().maxComputeWorkGroupSize[1]},
                             limits().maxComputeWorkGroupInvocations);
}

FormatSupport Device::support(const FormatInfo& format) const {
    const VkFormatFeatureFlags features = format_features_[static_cast<size_t>(&format - kFormats.data())];
    return {format.name,
            format.roles,
            {.sampled = (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0,
             .filtered = (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0,
             .drawn = (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) != 0,
             .stored = (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0}};
}

vnr_size Device::largest_image(const ImageUse& use) const {
    const uint32_t side = limits().maxImageDimension2D;
    if (!use.drawn) {
        return {side, side};
    }
    return {std::min(side, limits().maxFramebufferWidth), std::min(side, limits().maxFramebufferHeight)};
}

const VkQueueFamilyProperties* Device::queue_family(uint32_t index) const {
    return index < queue_family_count_ ? &queue_families_[index] : nullptr;
}

}  // namespace vernier::vulkan
