#include "gpu.hpp"

#include <string_view>

#include "backends/vulkan/memory.hpp"

namespace vernier::ffx {

vnr_vk_image OwnImage::to_read() const {
    return {.image = image.get(),
            .view = view.get(),
            .format = format,
            .size = size,
            .before = {VK_IMAGE_LAYOUT_GENERAL},
            .after = {VK_IMAGE_LAYOUT_GENERAL}};
}

vnr_vk_image OwnImage::to_overwrite() const {
    vnr_vk_image target = to_read();
    target.before = {};
    return target;
}

vnr_result Gpu::init(const VulkanBackend& backend, const vnr_callbacks& callbacks) {
    VNR_TRY(require(backend.physical_device, "vkPhysicalDevice"));
    VNR_TRY(require(backend.device, "vkDevice"));
    const auto get_features =
        reinterpret_cast<PFN_vkGetPhysicalDeviceFeatures>(from_loader("vkGetPhysicalDeviceFeatures"));
    if (get_features == nullptr) {
        return fail(VNR_ERROR_UNSUPPORTED, "The program has not loaded the system's Vulkan loader.");
    }
    get_device_proc_addr_ = backend.get_device_proc_addr;

    // The library uses this only for an output such as B8G8R8A8, to which no shader can store without it. So a game
    // that gives one has enabled it.
    VkPhysicalDeviceFeatures offered{};
    get_features(backend.physical_device, &offered);
    features_.shaderStorageImageWriteWithoutFormat = offered.shaderStorageImageWriteWithoutFormat;

    // The loader's exports dispatch on the physical device. So the instance need only lead back here.
    const PFN_vkGetInstanceProcAddr find = [](VkInstance instance, const char* name) {
        const auto games =
            reinterpret_cast<PFN_vkVoidFunction>(reinterpret_cast<Gpu*>(instance)->get_device_proc_addr_);
        return games != nullptr && std::string_view(name) == "vkGetDeviceProcAddr" ? games : from_loader(name);
    };
    desc_ = {.get_instance_proc_addr = find,
             .instance = reinterpret_cast<VkInstance>(this),
             .physical_device = backend.physical_device,
             .device = backend.device,
             .enabled_features = &features_,
             .callbacks = callbacks};
    VNR_TRY(vnr_vk_device_create(&desc_, out(device_)));

    for (uint32_t index = 0; const VkQueueFamilyProperties* family = device().queue_family(index); ++index) {
        if ((family->queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) {
            compute_families_.push_back(index);
        }
    }
    return compute_families_.empty() ? fail(VNR_ERROR_UNSUPPORTED, "The device cannot run compute shaders.") : VNR_OK;
}

vnr_vk_context_desc Gpu::context_desc(VkFormat output_format) const {
    return {.output_format = output_format, .queue_family_index = compute_families_[0]};
}

vnr_result Gpu::create_image(VkFormat format, vnr_size size, OwnImage& image, const ImageUse& use) const {
    const vulkan::Device& own = device();
    const auto family_count = static_cast<uint32_t>(compute_families_.size());
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = use.flags,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {size.width, size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = use.usage,
        .sharingMode = use.is_shared && family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = family_count,
        .pQueueFamilyIndices = compute_families_.data()};
    VNR_TRY(image.image.create(own, info, "create an image"));
    VkMemoryRequirements needs{};
    own.vk().vkGetImageMemoryRequirements(own.handle(), image.image.get(), &needs);
    VNR_TRY(vulkan::allocate_memory(own, needs, 0, image.memory));
    VNR_TRY(vulkan::check_call(own.vk().vkBindImageMemory(own.handle(), image.image.get(), image.memory.get(), 0),
                               "bind an image's memory"));
    image.format = format;
    image.size = size;
    image.bytes = needs.size;
    if ((use.usage & VK_IMAGE_USAGE_STORAGE_BIT) == 0) {
        return VNR_OK;
    }
    return image.view.create(own,
                             VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                   .image = image.image.get(),
                                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                   .format = format,
                                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}},
                             "create an image view");
}

VkFormat without_srgb(VkFormat format) {
    if (format == VK_FORMAT_R8G8B8A8_SRGB) {
        return VK_FORMAT_R8G8B8A8_UNORM;
    }
    return format == VK_FORMAT_B8G8R8A8_SRGB ? VK_FORMAT_B8G8R8A8_UNORM : format;
}

VkFormat format_for_copy(VkFormat format) {
    if (format == VK_FORMAT_A2B10G10R10_UNORM_PACK32 || format == VK_FORMAT_A2R10G10B10_UNORM_PACK32) {
        return VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    }
    if (format == VK_FORMAT_R16G16B16A16_UNORM) {
        return format;
    }
    return is_float(format) ? VK_FORMAT_R16G16B16A16_SFLOAT : VK_FORMAT_R8G8B8A8_UNORM;
}

bool is_float(VkFormat format) {
    return format == VK_FORMAT_R16G16B16A16_SFLOAT || format == VK_FORMAT_R32G32B32A32_SFLOAT ||
           format == VK_FORMAT_B10G11R11_UFLOAT_PACK32 || format == VK_FORMAT_E5B9G9R9_UFLOAT_PACK32;
}

}  // namespace vernier::ffx
