#include "layer/tracking/owned.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace vernier::layer {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

void allocate(OwnedMemory& memory, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
              VkMemoryPropertyFlags preferred) {
    const Device& device = memory.device;
    for (const VkMemoryPropertyFlags flags : {required | preferred, required}) {
        for (uint32_t type = 0; type < device.memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1U) == 0 ||
                (device.memory.memoryTypes[type].propertyFlags & flags) != flags) {
                continue;
            }
            const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
            return memory.create(device.vk.vkAllocateMemory, info, "allocate memory");
        }
    }
    throw std::runtime_error("the device has no fitting type of memory");
}

}  // namespace

void check(VkResult result, const char* what) {
    if (result < 0) throw std::runtime_error(fmt::format("cannot {} (VkResult {})", what, static_cast<int>(result)));
}

void check(vnr_result result) {
    if (result != VNR_OK) throw std::runtime_error(vnr_error_message());
}

OwnedFence::OwnedFence(const Device& owner, VkFenceCreateFlags flags) : Owned(owner) {
    create(owner.vk.vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, flags},
           "create a fence");
}

OwnedSemaphore::OwnedSemaphore(const Device& owner) : Owned(owner) {
    create(owner.vk.vkCreateSemaphore, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
           "create a semaphore");
}

OwnedShader::OwnedShader(const Device& owner, std::span<const uint32_t> words) : Owned(owner) {
    create(owner.vk.vkCreateShaderModule,
           VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(),
                                    words.data()},
           "create a shader");
}

OwnedView::OwnedView(const Device& owner, VkImage image, VkFormat format, VkImageUsageFlags usage, uint32_t level,
                     uint32_t layer)
    : Owned(owner) {
    const VkImageViewUsageCreateInfo usage_info{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, nullptr, usage};
    const VkImageAspectFlags aspect = aspects_of(format) & ~VK_IMAGE_ASPECT_STENCIL_BIT;
    create(owner.vk.vkCreateImageView,
           VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                 .pNext = &usage_info,
                                 .image = image,
                                 .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                 .format = format,
                                 .subresourceRange = {aspect, level, 1, layer, 1}},
           "create an image view");
}

VkImageCreateInfo describe_image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage) {
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = format,
            .extent = {size.width, size.height, 1},
            .mipLevels = 1,
            .arrayLayers = 1,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = usage};
}

OwnedImage::OwnedImage(const Device& device, VkFormat format, VkExtent2D size, VkImageUsageFlags usage)
    : OwnedImage(device, describe_image(format, size, usage)) {}

OwnedImage::OwnedImage(const Device& device, const VkImageCreateInfo& info) : memory_(device), image_(device) {
    image_.create(device.vk.vkCreateImage, info, "create an image");
    VkMemoryRequirements needs{};
    device.vk.vkGetImageMemoryRequirements(device.handle, image_.handle, &needs);
    allocate(memory_, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(device.vk.vkBindImageMemory(device.handle, image_.handle, memory_.handle, 0), "bind memory");
}

OwnedBuffer::OwnedBuffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Place place)
    : memory_(device), buffer_(device) {
    buffer_.create(device.vk.vkCreateBuffer,
                   VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage},
                   "create a buffer");
    VkMemoryRequirements needs{};
    device.vk.vkGetBufferMemoryRequirements(device.handle, buffer_.handle, &needs);
    if (place == Place::kDevice) {
        allocate(memory_, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    } else {
        allocate(memory_, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                 VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    }
    check(device.vk.vkBindBufferMemory(device.handle, buffer_.handle, memory_.handle, 0), "bind memory");
    if (place == Place::kDevice) return;
    void* mapped = nullptr;
    check(device.vk.vkMapMemory(device.handle, memory_.handle, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
    bytes_ = {static_cast<std::byte*>(mapped), static_cast<size_t>(size)};
}

OwnedCommands::OwnedCommands(const Device& device, uint32_t queue_family) : pool_(device) {
    pool_.create(device.vk.vkCreateCommandPool,
                 VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, queue_family},
                 "create a command pool");
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.handle,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(device.vk.vkAllocateCommandBuffers(device.handle, &info, &handle_), "allocate a command buffer");
    check(device.set_loader_data(device.handle, handle_), "allocate a command buffer");
}

VkCommandBuffer OwnedCommands::begin() {
    const Device& device = pool_.device;
    check(device.vk.vkResetCommandPool(device.handle, pool_.handle, 0), "reset a command pool");
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                        VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(device.vk.vkBeginCommandBuffer(handle_, &info), "begin a command buffer");
    return handle_;
}

VkCommandBuffer OwnedCommands::end() {
    check(pool_.device.vk.vkEndCommandBuffer(handle_), "end a command buffer");
    return handle_;
}

void full_barrier(const Device& device, VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  kAnyAccess | VK_ACCESS_HOST_READ_BIT};
    device.vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                                   nullptr, 0, nullptr);
}

void change_layout(const Device& device, VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range,
                   VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = kAnyAccess,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = range};
    device.vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                                   0, nullptr, 0, nullptr, 1, &barrier);
}

VkImageSubresourceRange barrier_range(const ImageView& view, VkImageLayout layout) {
    const bool depth_alone =
        layout == VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL || layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL;
    return {depth_alone ? VkImageAspectFlags{VK_IMAGE_ASPECT_DEPTH_BIT} : aspects_of(view.image->format), view.level, 1,
            view.layer, 1};
}

}  // namespace vernier::layer
