// The images that arrive with one frame.
#pragma once

#include <array>

#include "backends/vulkan/barriers.hpp"
#include "backends/vulkan/own_images.hpp"
#include "core/timeline.hpp"

namespace vernier::vulkan {

class HostImages {
public:
    // Checks what only Vulkan knows of them: handles, formats and layouts. The core checks the rest.
    vnr_result init(const Device& device, const Setup& setup, VkFormat output_format, const vnr_vk_frame& frame);

    [[nodiscard]] const Placements& placements() const { return placements_; }
    // Empty if it was not given.
    BoundImage find(HostImage image);

    // Puts every image that was given, used or not, into the state that the host asked for.
    void hand_back(Barriers& barriers);

private:
    struct Entry {
        VkImageView view = VK_NULL_HANDLE;
        HostImage first_alias{};  // two views of one image, as for a mask kept in alpha, share its layout
        TrackedImage tracked;
        vnr_vk_state after{};
    };

    vnr_result add(HostImage role, const vnr_vk_image& given, VkImageAspectFlags aspects);

    Placements placements_;
    std::array<Entry, kHostImageCount> entries_;
};

}  // namespace vernier::vulkan
