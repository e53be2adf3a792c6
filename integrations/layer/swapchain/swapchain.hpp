// One of the game's swapchains. Its handle is always the real one's. If the layer has work to do, the game draws to
// stand-in images, one for each real image.
#pragma once

#include <deque>

#include "layer/swapchain/enlarger.hpp"
#include "layer/swapchain/generator.hpp"
#include "layer/swapchain/surfaces.hpp"
#include "layer/swapchain/window_shrinker.hpp"

namespace vernier::layer {

class Swapchain : Pinned {
public:
    Swapchain(Device& device, WindowShrinker& shrinker) : device_(device), shrinker_(shrinker) {}

    VkResult create(const VkSwapchainCreateInfoKHR& asked, const VkAllocationCallbacks* allocator);
    void release();  // before the real swapchain is destroyed

    [[nodiscard]] VkSwapchainKHR handle() const { return handle_; }
    [[nodiscard]] std::span<const VkImage> images_for_game() const { return game_images_; }
    [[nodiscard]] bool has_stand_ins() const { return !stand_ins_.empty(); }

    // Draws the real image from the game's. What presents it must wait for the returned semaphore.
    VkSemaphore finish_image(Queue& queue, uint32_t index, std::span<const VkSemaphore> waits);

    // Null unless frames are generated. The game then reaches the real swapchain in no way.
    [[nodiscard]] Generator* generator() const { return generator_.get(); }
    VkResult generate(Queue& queue, uint32_t index,
                      std::span<const VkSemaphore>& waits);  // updates what is owed a wait

    // The driver's result, made worse if the game should create the swapchain again.
    [[nodiscard]] VkResult judged(VkResult result) const;
    void follow_window();  // before an image is acquired
    // After a failure. The game's next swapchain is left alone.
    void give_up();

    // The game has drawn to `image` with a viewport of this size.
    void note_viewport(VkImage image, VkExtent2D size);
    [[nodiscard]] bool may_be_cropped() const;

private:
    // Null if stand-ins can serve, and otherwise why not.
    [[nodiscard]] const char* find_obstacle(const VkSwapchainCreateInfoKHR& asked,
                                            const VkSurfaceCapabilitiesKHR& surface) const;
    void choose_policy(const VkSwapchainCreateInfoKHR& asked, const char* obstacle);
    VkResult create_with_stand_ins(const VkSwapchainCreateInfoKHR& asked, const VkAllocationCallbacks* allocator,
                                   bool enlarges, bool generates);
    VkResult create_real(const VkSwapchainCreateInfoKHR& info, const VkAllocationCallbacks* allocator);
    void create_stand_ins(const VkSwapchainCreateInfoKHR& asked);
    [[nodiscard]] VkImageUsageFlags usable(VkImageUsageFlags wanted, VkFormat format) const;

    Device& device_;
    WindowShrinker& shrinker_;
    VkSwapchainKHR handle_ = VK_NULL_HANDLE;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkFormat format_ = VK_FORMAT_UNDEFINED;
    VkExtent2D game_size_{}, window_size_{};
    VkExtent2D least_size_{};  // at which the shrinker may have the game draw
    bool has_alpha_ = false;
    std::atomic<VkResult> verdict_ = VK_SUCCESS;
    std::atomic<uint32_t> frames_ = 0;
    std::atomic<bool> is_cropped_ = false;
    uint32_t cropped_frames_ = 0;

    std::vector<VkImage> real_images_, game_images_;
    std::deque<OwnedImage> stand_ins_;
    Queue* queue_ = nullptr;  // that last presented
    std::optional<Enlarger> enlarger_;
    std::optional<OwnedImage> enlarged_;  // for the generator
    VkSemaphore enlarged_signal_ = VK_NULL_HANDLE;
    std::unique_ptr<Generator> generator_;
};

}  // namespace vernier::layer
