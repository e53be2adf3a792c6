// The game's own thin layer over Vulkan. Everything lives until the Gpu ends, and failures throw.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "options.hpp"

namespace test_game {

void check(VkResult result, const char* what);

// Between passes, an image is in its resting layout.
struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D size{};

    [[nodiscard]] bool is_depth() const { return format == VK_FORMAT_D32_SFLOAT; }
    [[nodiscard]] VkImageAspectFlags aspect() const {
        return is_depth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    }
    [[nodiscard]] VkImageLayout resting_layout() const {
        return is_depth() ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    }
    // Waits for all earlier work.
    void change_layout(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const;
};

struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    char* bytes = nullptr;
};

void memory_barrier(VkCommandBuffer commands);
// Replaces all that `to` held, and leaves it in the layout `after`.
void blit(VkCommandBuffer commands, const Image& from, VkExtent2D from_size, const Image& to, VkExtent2D to_size,
          VkImageLayout after);

class Gpu {
public:
    explicit Gpu(const Options& options);
    ~Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;  // of family 0
    VkSwapchainKHR swapchain = VK_NULL_HANDLE;
    std::vector<Image> swapchain_images;

    // Padded to multiples of 8. With `stored_as`, only its view has `format`.
    Image make_image(const char* name, VkFormat format, VkExtent2D size, VkImageUsageFlags usage, uint32_t levels = 1,
                     VkFormat stored_as = VK_FORMAT_UNDEFINED);
    // The CPU cannot reach a hidden one, even on a device whose memory it all sees.
    Buffer make_buffer(VkDeviceSize size, VkBufferUsageFlags usage, bool hidden = false);
    VkShaderModule make_shader(std::span<const uint32_t> words);
    // In a pool of its own, for any thread.
    VkCommandBuffer make_commands(VkCommandBufferLevel level);

    template <typename Info, typename Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
        Handle handle = VK_NULL_HANDLE;
        check(create(device, &info, nullptr, &handle), "create an object");
        at_end([this, destroy, handle] { destroy(device, handle, nullptr); });
        return handle;
    }
    void at_end(std::function<void()> action) { endings_.push_back(std::move(action)); }

private:
    static const char* window_extension();
    VkSurfaceKHR open_window(VkExtent2D size);
    VkSurfaceKHR make_unseen_surface();
    void make_swapchain(VkSurfaceKHR surface, VkExtent2D size);
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);

    std::vector<std::function<void()>> endings_;
};

}  // namespace test_game
