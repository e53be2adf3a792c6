// The host's device and queues, and the few kinds of Vulkan object that the presenter makes on them.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>

#include "present/failure.hpp"

// clang-format off
#define VNR_PRESENT_FUNCTIONS(X) \
    X(vkAllocateMemory) X(vkFreeMemory) X(vkCreateImage) X(vkDestroyImage) X(vkGetImageMemoryRequirements) \
    X(vkBindImageMemory) X(vkCreateImageView) X(vkDestroyImageView) X(vkCreateSemaphore) X(vkDestroySemaphore) \
    X(vkCreateFence) X(vkDestroyFence) X(vkWaitForFences) X(vkResetFences) \
    X(vkCreateCommandPool) X(vkDestroyCommandPool) X(vkResetCommandPool) X(vkAllocateCommandBuffers) \
    X(vkBeginCommandBuffer) X(vkEndCommandBuffer) X(vkCmdPipelineBarrier) X(vkCmdCopyImage) X(vkCmdBlitImage) \
    X(vkCmdClearColorImage) X(vkQueueSubmit) X(vkQueueWaitIdle) \
    X(vkGetSwapchainImagesKHR) X(vkAcquireNextImageKHR) X(vkQueuePresentKHR)
// clang-format on

namespace vernier::present {

inline constexpr VkImageLayout kCopied = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
inline constexpr VkImageLayout kWritten = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

class Gpu {
public:
    explicit Gpu(const vnr_presenter_desc& desc);

    template <typename Function>
    void load(Function& function, const char* name) const {
        function = reinterpret_cast<Function>(find(name));
    }

    [[nodiscard]] bool shares_queue() const { return present_queue.queue == game_queue.queue; }
    [[nodiscard]] bool can_blit() const { return can_blit_; }
    [[nodiscard]] uint32_t memory_type(uint32_t type_bits) const;

    // These take the host's lock.
    void submit(const vnr_vk_queue& queue, const VkSubmitInfo& info, VkFence fence) const;
    [[nodiscard]] VkResult present(const VkPresentInfoKHR& info) const;
    [[nodiscard]] VkResult wait_for_present_queue() const;

    // Orders all earlier work on the queue before all later work.
    void barrier(VkCommandBuffer commands) const;
    // The same for one colour image, with a change of layout.
    void transition(VkCommandBuffer commands, const vnr_vk_image& image, VkImageLayout from, VkImageLayout to) const;
    // All of `source`, bit for bit, between the two transfer layouts.
    void copy(VkCommandBuffer commands, const vnr_vk_image& source, VkImage target) const;

    VkDevice device;
    const VkAllocationCallbacks* allocator;
    vnr_vk_queue game_queue;
    vnr_vk_queue present_queue;
#define VNR_DECLARE(name) PFN_##name name = nullptr;
    VNR_PRESENT_FUNCTIONS(VNR_DECLARE)
#undef VNR_DECLARE

private:
    [[nodiscard]] PFN_vkVoidFunction find(const char* name) const;
    template <typename Use>
    VkResult locked(VkQueue queue, const Use& use) const;

    void* user_;
    void (*lock_)(void*, VkQueue);
    void (*unlock_)(void*, VkQueue);
    PFN_vkGetDeviceProcAddr get_device_proc_addr_ = nullptr;
    VkPhysicalDeviceMemoryProperties memory_{};
    bool can_blit_ = false;
};

// kCreate and kDestroy are members of Gpu.
template <typename Handle, typename Info, auto kCreate, auto kDestroy>
class Owned {
public:
    Owned() = default;
    Owned(const Gpu& gpu, const Info& info) : gpu_(&gpu) {
        must((gpu.*kCreate)(gpu.device, &info, gpu.allocator, &handle_), "make an object for the presenter");
    }
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(gpu_, other.gpu_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            (gpu_->*kDestroy)(gpu_->device, handle_, gpu_->allocator);
        }
    }

    const Handle& operator*() const { return handle_; }

private:
    const Gpu* gpu_ = nullptr;
    Handle handle_ = VK_NULL_HANDLE;
};

#define VNR_OWNED(Type) \
    using Owned##Type = Owned<Vk##Type, Vk##Type##CreateInfo, &Gpu::vkCreate##Type, &Gpu::vkDestroy##Type>
VNR_OWNED(CommandPool);
VNR_OWNED(Fence);
VNR_OWNED(Image);
VNR_OWNED(ImageView);
VNR_OWNED(Semaphore);
#undef VNR_OWNED
using OwnedMemory = Owned<VkDeviceMemory, VkMemoryAllocateInfo, &Gpu::vkAllocateMemory, &Gpu::vkFreeMemory>;

OwnedSemaphore make_semaphore(const Gpu& gpu);

// A command buffer and a fence, for one piece of work after another.
class Submission {
public:
    Submission(const Gpu& gpu, const vnr_vk_queue& queue);

    // Waits for the last. Without this call, a submission holds only its semaphores.
    VkCommandBuffer begin();
    void submit(std::span<const VkSemaphore> waits, VkSemaphore signal);
    // Returns at once if nothing is under way.
    void wait();

private:
    const Gpu& gpu_;
    vnr_vk_queue queue_;
    OwnedCommandPool pool_;
    OwnedFence done_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    bool recording_ = false;
    bool pending_ = false;
};

}  // namespace vernier::present
