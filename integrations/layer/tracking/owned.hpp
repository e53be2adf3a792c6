// Vulkan objects of the layer's own. Their constructors throw when the device refuses.
#pragma once

#include "layer/tracking/device.hpp"

namespace vernier::layer {

// Throws "cannot WHAT" for an error.
void check(VkResult result, const char* what);
// Throws the library's message for an error.
void check(vnr_result result);

class Pinned {
public:
    Pinned() = default;
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;
};

// A handle that `destroy` ends, such as &DeviceFunctions::vkDestroyFence.
template <typename Handle, auto kDestroy>
struct Owned : Pinned {
    explicit Owned(const Device& owner) : device(owner) {}
    ~Owned() { (device.vk.*kDestroy)(device.handle, handle, nullptr); }

    // A call that fails may leave anything in its result.
    template <typename Function, typename Info>
    void create(Function function, const Info& info, const char* what) {
        Handle made = VK_NULL_HANDLE;
        check(function(device.handle, &info, nullptr, &made), what);
        handle = made;
    }

    const Device& device;
    Handle handle = VK_NULL_HANDLE;
};

using OwnedMemory = Owned<VkDeviceMemory, &DeviceFunctions::vkFreeMemory>;

struct OwnedFence : Owned<VkFence, &DeviceFunctions::vkDestroyFence> {
    explicit OwnedFence(const Device& owner, VkFenceCreateFlags flags = 0);
};

struct OwnedSemaphore : Owned<VkSemaphore, &DeviceFunctions::vkDestroySemaphore> {
    explicit OwnedSemaphore(const Device& owner);
};

struct OwnedShader : Owned<VkShaderModule, &DeviceFunctions::vkDestroyShaderModule> {
    OwnedShader(const Device& owner, std::span<const uint32_t> words);
};

// Of one level and layer, of any image. Of a depth-stencil format, the depth alone.
struct OwnedView : Owned<VkImageView, &DeviceFunctions::vkDestroyImageView> {
    OwnedView(const Device& owner, VkImage image, VkFormat format, VkImageUsageFlags usage, uint32_t level = 0,
              uint32_t layer = 0);
};

// 2D, of one level.
VkImageCreateInfo describe_image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage);

// In device memory.
class OwnedImage {
public:
    OwnedImage(const Device& device, VkFormat format, VkExtent2D size, VkImageUsageFlags usage);
    OwnedImage(const Device& device, const VkImageCreateInfo& info);

    [[nodiscard]] VkImage handle() const { return image_.handle; }

private:
    OwnedMemory memory_;
    Owned<VkImage, &DeviceFunctions::vkDestroyImage> image_;
};

class OwnedBuffer {
public:
    enum class Place : uint8_t { kHost /* mapped and coherent */, kDevice /* without `bytes` */ };

    OwnedBuffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Place place = Place::kHost);

    [[nodiscard]] VkBuffer handle() const { return buffer_.handle; }
    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    OwnedMemory memory_;
    Owned<VkBuffer, &DeviceFunctions::vkDestroyBuffer> buffer_;
    std::span<std::byte> bytes_;
};

using OwnedSampler = Owned<VkSampler, &DeviceFunctions::vkDestroySampler>;
using OwnedPipeline = Owned<VkPipeline, &DeviceFunctions::vkDestroyPipeline>;

// A primary command buffer in a pool of its own.
class OwnedCommands {
public:
    OwnedCommands(const Device& device, uint32_t queue_family);

    VkCommandBuffer begin();  // for one submission; drops the last recording
    VkCommandBuffer end();
    [[nodiscard]] VkCommandBuffer handle() const { return handle_; }

private:
    Owned<VkCommandPool, &DeviceFunctions::vkDestroyCommandPool> pool_;
    VkCommandBuffer handle_ = VK_NULL_HANDLE;
};

// These wait for all earlier work, and all later work waits for them.
void full_barrier(const Device& device, VkCommandBuffer commands);
void change_layout(const Device& device, VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range,
                   VkImageLayout from, VkImageLayout to);

inline constexpr VkImageSubresourceRange kFirstColorLevel{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

// The far corner of a blit's region that begins at the origin.
inline VkOffset3D blit_corner(VkExtent2D size) {
    return {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
}

// The view's level and layer, with the aspects that a barrier from `layout` must name.
VkImageSubresourceRange barrier_range(const ImageView& view, VkImageLayout layout);

}  // namespace vernier::layer
