// The size that the game is told that each surface has.
#pragma once

#include <algorithm>
#include <optional>

#include "layer/tracking/functions.hpp"

namespace vernier::layer {

inline bool operator==(VkExtent2D a, VkExtent2D b) { return a.width == b.width && a.height == b.height; }

inline VkExtent2D smaller_of(VkExtent2D a, VkExtent2D b) {
    return {std::min(a.width, b.width), std::min(a.height, b.height)};
}

// By the scale in the settings.
VkExtent2D scaled_down(VkExtent2D window);

struct SurfacePolicy {
    // The program was seen to draw at this size whatever it was told, so anything smaller would crop its picture.
    std::optional<VkExtent2D> program_size;
    bool unfit_swapchain = false;  // its latest swapchain is of a kind that cannot be upscaled
    bool failed = false;           // the layer leaves this surface alone from now on

    [[nodiscard]] VkExtent2D size_for_game(VkExtent2D window) const;
};

// Wayland's surfaces take their size from the swapchain, and a minimised window has none.
inline bool has_own_size(const VkSurfaceCapabilitiesKHR& surface) {
    const auto [width, height] = surface.currentExtent;
    return width != UINT32_MAX && width != 0 && height != 0;
}

SurfacePolicy policy_of(VkSurfaceKHR surface);
void set_policy(VkSurfaceKHR surface, const SurfacePolicy& policy);
void note_program_size(VkSurfaceKHR surface, VkExtent2D size);

}  // namespace vernier::layer
