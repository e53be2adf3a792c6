// Frame generation: the presenter takes the real swapchain over, and the game acquires and presents stand-ins.
#pragma once

#include <deque>

#include "layer/tracking/owned.hpp"
#include "vernier/present.h"

namespace vernier::layer {

// Such an extension follows each present to the display, which it cannot do once the presenter makes the presents.
bool conflicts_with_generation(std::string_view extension);

// Null if frames can be generated for such a swapchain, and otherwise why not.
const char* why_no_generation(const Device& device, const VkSwapchainCreateInfoKHR& info);

// Any thread may call it, but none under a queue's lock.
class Generator : Pinned {
public:
    struct Desc {
        VkSwapchainKHR swapchain;
        VkFormat format;
        VkExtent2D size;
        uint32_t image_count;  // of the stand-ins
    };

    Generator(Device& device, const Desc& desc) : device_(device), desc_(desc), held_(desc.image_count) {}
    ~Generator();

    VkResult acquire(uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t& index);
    // Shows `picture`, which is in the layout for presenting, and takes stand-in `index` back. Throws before it has
    // used `waits`.
    VkResult present(Queue& queue, uint32_t index, VkImage picture, std::span<const VkSemaphore> waits,
                     std::optional<GenerationInputs> inputs);
    void yield();
    void flush();

private:
    void start_presenter(Queue& queue, const GenerationInputs* inputs);
    void stop_presenter();
    void report_state();

    Device& device_;
    Desc desc_;
    std::mutex mutex_;
    std::vector<bool> held_;  // by the game
    uint32_t next_ = 0;
    Queue* queue_ = nullptr;
    VkResult result_ = VK_SUCCESS;
    bool has_presented_ = false;  // since the last yield

    vnr_presenter* presenter_ = nullptr;
    std::optional<GenerationInputs::Kind> kind_;  // none for colour alone
    std::deque<std::shared_ptr<const void>> owners_;
    uint64_t real_presents_ = 0, generated_presents_ = 0;
};

}  // namespace vernier::layer
