// A device's swapchains. As an observer, it looks for a game that draws larger than the swapchain that it was given.
#pragma once

#include "layer/tracking/records.hpp"

namespace vernier::layer {

class Swapchain;

class Swapchains final : public Observer {
public:
    explicit Swapchains(Device& device) : device_(device) {}

    std::shared_ptr<Listener> listen(CommandBuffer& commands) override;

    // These three must not be called under a queue's lock.
    VkResult present(Queue& queue, const VkPresentInfoKHR& given);
    void yield() const;  // lets presents go ahead of the game's next submission
    void flush() const;  // the layer then uses no queue until the game's next call

    Registry<VkSwapchainKHR, Swapchain> all;

private:
    VkResult present_below(Queue& queue, VkPresentInfoKHR info, std::span<const VkSemaphore> waits,
                           std::span<const std::shared_ptr<Swapchain>> presented) const;

    Device& device_;
};

}  // namespace vernier::layer
