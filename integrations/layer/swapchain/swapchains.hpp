// A device's swapchains. As an observer, it looks for a game that draws larger than the swapchain that it was given.
#pragma once

#include <list>

#include "layer/swapchain/window_shrinker.hpp"
#include "layer/tracking/owned.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {

class Swapchain;

class Swapchains final : public Observer {
public:
    Swapchains(Device& device, WindowShrinker& its_shrinker) : shrinker(its_shrinker), device_(device) {}

    std::shared_ptr<Listener> listen(CommandBuffer& commands) override;

    // These three must not be called under a queue's lock.
    VkResult present(Queue& queue, const VkPresentInfoKHR& given);
    void yield() const;  // lets presents go ahead of the game's next submission
    void flush() const;  // the layer then uses no queue until the game's next call

    // A game cannot tell when a present has finished with its semaphore, and many destroy one once it is signalled.
    // That is harmless only until the layer makes a submission wait for it.
    void finish_with(VkSemaphore semaphore);

    Registry<VkSwapchainKHR, Swapchain> all;
    WindowShrinker& shrinker;

private:
    struct Loan {
        explicit Loan(const Device& device) : returned(device) {}

        OwnedFence returned;
        std::vector<VkSemaphore> semaphores;
    };

    void note_loan(Queue& queue, std::span<const VkSemaphore> semaphores);
    VkResult present_below(Queue& queue, VkPresentInfoKHR info, std::span<const VkSemaphore> waits,
                           std::span<const std::shared_ptr<Swapchain>> presented) const;

    Device& device_;
    std::mutex loans_mutex_;
    std::list<Loan> loans_;
};

}  // namespace vernier::layer
