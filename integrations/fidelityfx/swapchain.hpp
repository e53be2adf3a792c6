// The swapchain effect: it owns a Replacement, and gives the game functions to use in place of Vulkan's.
#pragma once

#include "replacement.hpp"

namespace vernier::ffx {

class Swapchain final : public Effect {
public:
    using Effect::Effect;

    Code init(const Header& desc) override;
    Code configure(const Header& desc) override;
    Code query(Header& desc) override;
    Code dispatch(const Header& desc) override;

private:
    static VkResult create(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                           const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain, Handle context);
    static void destroy(VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks* allocator,
                        Handle context);
    void start(const CreateSwapchain& desc);

    std::optional<Queues> queues_;
    Gpu gpu_;
    std::unique_ptr<Replacement> replacement_;  // null from the game's destroying it until it creates another
};

}  // namespace vernier::ffx
