#include "present/gpu.hpp"

#include <vector>

namespace vernier::present {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
constexpr VkPipelineStageFlags kAnyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

// The core has loaded the same ones, so they exist.
template <typename Function>
Function from_instance(const vnr_vk_device_desc& desc, const char* name) {
    return reinterpret_cast<Function>(desc.get_instance_proc_addr(desc.instance, name));
}
#define VNR_FROM_INSTANCE(desc, name) from_instance<PFN_##name>(desc, #name)

VkQueueFlags flags_of(const vnr_vk_device_desc& desc, const vnr_vk_queue& queue, const std::string& field) {
    const auto list = VNR_FROM_INSTANCE(desc, vkGetPhysicalDeviceQueueFamilyProperties);
    uint32_t count = 0;
    list(desc.physical_device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    list(desc.physical_device, &count, families.data());
    if (queue.family_index >= count) {
        throw Failure(VNR_ERROR_VALUE, field + ".family_index is " + std::to_string(queue.family_index) +
                                           ", and the device has no such family.");
    }
    return families[queue.family_index].queueFlags;
}

}  // namespace

Gpu::Gpu(const vnr_presenter_desc& desc)
    : device(desc.device->device),
      allocator(desc.device->vk_allocator),
      game_queue(desc.game_queue),
      present_queue(desc.present_queue.queue != VK_NULL_HANDLE ? desc.present_queue : desc.game_queue),
      user_(desc.user),
      lock_(desc.lock_queue),
      unlock_(desc.unlock_queue),
      get_device_proc_addr_(VNR_FROM_INSTANCE(*desc.device, vkGetDeviceProcAddr)) {
    require(game_queue.queue, "game_queue.queue");
    if ((lock_ == nullptr) != (unlock_ == nullptr)) {
        throw Failure(VNR_ERROR_NULL, "lock_queue and unlock_queue must be given together.");
    }
    if (shares_queue() && lock_ == nullptr) {
        throw Failure(VNR_ERROR_NULL, "lock_queue is null, and the presenter has no present_queue of its own.");
    }
    can_blit_ = (flags_of(*desc.device, game_queue, "game_queue") & VK_QUEUE_GRAPHICS_BIT) != 0;
    const VkQueueFlags copying = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    if ((flags_of(*desc.device, present_queue, "present_queue") & copying) == 0) {
        throw Failure(VNR_ERROR_UNSUPPORTED, "present_queue's family cannot copy images.");
    }
    VNR_FROM_INSTANCE(*desc.device, vkGetPhysicalDeviceMemoryProperties)(desc.device->physical_device, &memory_);
#define VNR_LOAD(name) load(name, #name);
    VNR_PRESENT_FUNCTIONS(VNR_LOAD)
#undef VNR_LOAD
}

PFN_vkVoidFunction Gpu::find(const char* name) const {
    const PFN_vkVoidFunction function = get_device_proc_addr_(device, name);
    if (function == nullptr) {
        throw Failure(VNR_ERROR_UNSUPPORTED, std::string("The device has no ") + name + ": enable its extension.");
    }
    return function;
}

uint32_t Gpu::memory_type(uint32_t type_bits) const {
    for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
        if ((type_bits >> type & 1U) != 0 &&
            (memory_.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0) {
            return type;
        }
    }
    throw Failure(VNR_ERROR_UNSUPPORTED, "The device has no local memory for the presenter's images.");
}

template <typename Use>
VkResult Gpu::locked(VkQueue queue, const Use& use) const {
    if (lock_ == nullptr) {
        return use();
    }
    lock_(user_, queue);
    const VkResult result = use();
    unlock_(user_, queue);
    return result;
}

void Gpu::submit(const vnr_vk_queue& queue, const VkSubmitInfo& info, VkFence fence) const {
    must(locked(queue.queue, [&] { return vkQueueSubmit(queue.queue, 1, &info, fence); }), "submit");
}

VkResult Gpu::present(const VkPresentInfoKHR& info) const {
    return locked(present_queue.queue, [&] { return vkQueuePresentKHR(present_queue.queue, &info); });
}

VkResult Gpu::wait_for_present_queue() const {
    return locked(present_queue.queue, [&] { return vkQueueWaitIdle(present_queue.queue); });
}

void Gpu::barrier(VkCommandBuffer commands) const {
    const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask = kAnyAccess};
    vkCmdPipelineBarrier(commands, kAnyStage, kAnyStage, 0, 1, &all, 0, nullptr, 0, nullptr);
}

void Gpu::transition(VkCommandBuffer commands, const vnr_vk_image& image, VkImageLayout from, VkImageLayout to) const {
    const VkImageMemoryBarrier change{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = kAnyAccess,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image.image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, image.mip_level, 1, image.array_layer, 1}};
    vkCmdPipelineBarrier(commands, kAnyStage, kAnyStage, 0, 0, nullptr, 0, nullptr, 1, &change);
}

void Gpu::copy(VkCommandBuffer commands, const vnr_vk_image& source, VkImage target) const {
    const VkImageCopy whole{.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, source.mip_level, source.array_layer, 1},
                            .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                            .extent = {source.size.width, source.size.height, 1}};
    vkCmdCopyImage(commands, source.image, kCopied, target, kWritten, 1, &whole);
}

OwnedSemaphore make_semaphore(const Gpu& gpu) { return {gpu, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}}; }

Submission::Submission(const Gpu& gpu, const vnr_vk_queue& queue)
    : gpu_(gpu), queue_(queue), done_(gpu, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}) {}

VkCommandBuffer Submission::begin() {
    wait();
    if (commands_ == VK_NULL_HANDLE) {
        pool_ = {gpu_,
                 {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                  .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                  .queueFamilyIndex = queue_.family_index}};
        const VkCommandBufferAllocateInfo one{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = *pool_, .commandBufferCount = 1};
        must(gpu_.vkAllocateCommandBuffers(gpu_.device, &one, &commands_), "make a command buffer");
    }
    must(gpu_.vkResetCommandPool(gpu_.device, *pool_, 0), "reset a command pool");
    const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    must(gpu_.vkBeginCommandBuffer(commands_, &once), "begin a command buffer");
    recording_ = true;
    return commands_;
}

void Submission::submit(std::span<const VkSemaphore> waits, VkSemaphore signal) {
    const bool has_commands = std::exchange(recording_, false);
    if (has_commands) {
        must(gpu_.vkEndCommandBuffer(commands_), "end a command buffer");
    }
    const std::vector<VkPipelineStageFlags> stages(waits.size(), kAnyStage);
    gpu_.submit(queue_,
                {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                 .waitSemaphoreCount = static_cast<uint32_t>(waits.size()),
                 .pWaitSemaphores = waits.data(),
                 .pWaitDstStageMask = stages.data(),
                 .commandBufferCount = has_commands ? 1U : 0U,
                 .pCommandBuffers = &commands_,
                 .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                 .pSignalSemaphores = &signal},
                *done_);
    pending_ = true;
}

void Submission::wait() {
    if (std::exchange(pending_, false)) {
        must(gpu_.vkWaitForFences(gpu_.device, 1, &*done_, VK_TRUE, UINT64_MAX), "finish the presenter's work");
        must(gpu_.vkResetFences(gpu_.device, 1, &*done_), "reset a fence");
    }
}

}  // namespace vernier::present
