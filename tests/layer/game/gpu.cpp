#include "gpu.hpp"

#include <stdexcept>

namespace test_game {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
constexpr VkPipelineStageFlags kAnyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

void check(VkResult result, const char* what) {
    if (result < 0) {
        throw std::runtime_error(std::string("cannot ") + what + ": VkResult " + std::to_string(result));
    }
}

void Image::change_layout(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       kAnyAccess,
                                       kAnyAccess,
                                       from,
                                       to,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       handle,
                                       {aspect(), 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    vkCmdPipelineBarrier(commands, kAnyStage, kAnyStage, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

void memory_barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kAnyAccess,
                                  kAnyAccess | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, kAnyStage, kAnyStage | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                         nullptr);
}

void blit(VkCommandBuffer commands, const Image& from, VkExtent2D from_size, const Image& to, VkExtent2D to_size,
          VkImageLayout after) {
    const auto corner = [](VkExtent2D size) {
        return VkOffset3D{static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
    };
    const VkImageSubresourceLayers level{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit region{level, {{}, corner(from_size)}, level, {{}, corner(to_size)}};
    from.change_layout(commands, from.resting_layout(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    to.change_layout(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, from.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.handle,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region, VK_FILTER_LINEAR);
    to.change_layout(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, after);
    from.change_layout(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, from.resting_layout());
}

Gpu::Gpu(const Options& options) {
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "Test game",
        .apiVersion = options.dynamic_rendering ? VK_API_VERSION_1_3 : VK_API_VERSION_1_1};
    const char* extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_KHR_SURFACE_EXTENSION_NAME,
                                options.unseen ? VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME : window_extension()};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application,
                                             .enabledExtensionCount = options.headless ? 1U : 3U,
                                             .ppEnabledExtensionNames = extensions};
    check(vkCreateInstance(&instance_info, nullptr, &instance), "create an instance");
    uint32_t one = 1;
    check(vkEnumeratePhysicalDevices(instance, &one, &physical), "find a device");

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkPhysicalDeviceVulkan13Features newest{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            .dynamicRendering = VK_TRUE};
    void* features = options.dynamic_rendering ? &newest : nullptr;
    VkPhysicalDeviceMultiDrawFeaturesEXT multi_draw{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTI_DRAW_FEATURES_EXT, features,
                                                    VK_TRUE};
    std::vector<const char*> wanted;
    if (!options.headless) wanted.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    if (options.multi_draw != 0) wanted.push_back(VK_EXT_MULTI_DRAW_EXTENSION_NAME);
    const VkPhysicalDeviceFeatures indirect{.multiDrawIndirect = VK_TRUE, .drawIndirectFirstInstance = VK_TRUE};
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .pNext = options.multi_draw != 0 ? &multi_draw : features,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue_info,
                                         .enabledExtensionCount = static_cast<uint32_t>(wanted.size()),
                                         .ppEnabledExtensionNames = wanted.data(),
                                         .pEnabledFeatures = options.indirect ? &indirect : nullptr};
    check(vkCreateDevice(physical, &device_info, nullptr, &device), "create a device");
    vkGetDeviceQueue(device, 0, 0, &queue);
    if (!options.headless) {
        make_swapchain(options.unseen ? make_unseen_surface() : open_window(options.size), options.size);
    }
}

Gpu::~Gpu() {
    vkDeviceWaitIdle(device);
    for (; !endings_.empty(); endings_.pop_back()) {
        endings_.back()();
    }
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
}

VkSurfaceKHR Gpu::make_unseen_surface() {
    const auto create =
        reinterpret_cast<PFN_vkCreateHeadlessSurfaceEXT>(vkGetInstanceProcAddr(instance, "vkCreateHeadlessSurfaceEXT"));
    const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check(create(instance, &info, nullptr, &surface), "create a surface");
    return surface;
}

void Gpu::make_swapchain(VkSurfaceKHR surface, VkExtent2D size) {
    at_end([this, surface] { vkDestroySurfaceKHR(instance, surface, nullptr); });
    VkSurfaceCapabilitiesKHR abilities{};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &abilities), "ask about the surface");
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = abilities.minImageCount,
        .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
        .imageExtent = abilities.currentExtent.width == UINT32_MAX ? size : abilities.currentExtent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = abilities.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    swapchain = make(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info);
    uint32_t count = 0;
    vkGetSwapchainImagesKHR(device, swapchain, &count, nullptr);
    std::vector<VkImage> images(count);
    vkGetSwapchainImagesKHR(device, swapchain, &count, images.data());
    for (VkImage image : images) {
        swapchain_images.push_back({.handle = image, .format = info.imageFormat, .size = info.imageExtent});
    }
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1) != 0 &&
            (memory.memoryTypes[type].propertyFlags & properties) == properties) {
            return make(vkAllocateMemory, vkFreeMemory,
                        {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
        }
    }
    throw std::runtime_error("no memory type fits");
}

Image Gpu::make_image(const char* name, VkFormat format, VkExtent2D size, VkImageUsageFlags usage, uint32_t levels,
                      VkFormat stored_as) {
    const bool is_mutable = stored_as != VK_FORMAT_UNDEFINED;
    Image image{.format = format, .size = {(size.width + 7) & ~7U, (size.height + 7) & ~7U}};
    usage |= image.is_depth() ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    image.handle = make(vkCreateImage, vkDestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .flags = is_mutable ? VkFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = is_mutable ? stored_as : format,
                         .extent = {image.size.width, image.size.height, 1},
                         .mipLevels = levels,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device, image.handle, &needs);
    check(vkBindImageMemory(device, image.handle, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
          "bind memory");
    image.view = make(vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image.handle,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = format,
                       .subresourceRange = {image.aspect(), 0, levels, 0, 1}});
    const VkDebugUtilsObjectNameInfoEXT naming{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                               VK_OBJECT_TYPE_IMAGE, reinterpret_cast<uint64_t>(image.handle), name};
    reinterpret_cast<PFN_vkSetDebugUtilsObjectNameEXT>(vkGetInstanceProcAddr(instance, "vkSetDebugUtilsObjectNameEXT"))(
        device, &naming);
    return image;
}

Buffer Gpu::make_buffer(VkDeviceSize size, VkBufferUsageFlags usage, bool hidden) {
    VkBuffer buffer =
        make(vkCreateBuffer, vkDestroyBuffer, {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, usage});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    const VkDeviceSize mapped = hidden ? needs.size : 0;  // memory can be mapped only once
    needs.size += mapped;
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device, buffer, memory, 0), "bind memory");
    void* bytes = nullptr;
    check(vkMapMemory(device, memory, mapped, VK_WHOLE_SIZE, 0, &bytes), "map memory");
    return {buffer, static_cast<char*>(bytes)};
}

VkShaderModule Gpu::make_shader(std::span<const uint32_t> words) {
    return make(vkCreateShaderModule, vkDestroyShaderModule,
                {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(), words.data()});
}

VkCommandBuffer Gpu::make_commands(VkCommandBufferLevel level) {
    VkCommandPool pool =
        make(vkCreateCommandPool, vkDestroyCommandPool,
             {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, level, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device, &info, &commands), "allocate a command buffer");
    return commands;
}

}  // namespace test_game
