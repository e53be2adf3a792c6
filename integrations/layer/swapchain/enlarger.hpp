// Turns the picture that the game presents into one of the window's size.
#pragma once

#include "layer/tracking/owned.hpp"

namespace vernier::layer {

// Null if the upscalers keep this swapchain's colours, and otherwise why not.
const char* why_colors_are_unfit(VkFormat format);

class Enlarger : Pinned {
public:
    struct Desc {
        VkFormat format;
        VkExtent2D from, least_from, to;  // a picture may fill only a corner of its image
        bool has_alpha;
        uint32_t queue_family;
        uint32_t image_count;
    };

    // What the upscaler cannot take is stretched instead, with a line in the log.
    Enlarger(Device& device, const Desc& desc);
    ~Enlarger();

    // Signals the returned semaphore. `index` names a slot, and waits for that slot's last submission. `source` is in
    // the layout for presenting, in which both images are left.
    VkSemaphore submit(Queue& queue, uint32_t index, VkImage source, VkExtent2D drawn, VkImage destination,
                       std::span<const VkSemaphore> waits);

private:
    struct Slot {
        Slot(const Device& device, uint32_t queue_family);

        OwnedCommands commands;
        OwnedFence finished;
        OwnedSemaphore written;
        std::optional<OwnedView> source, destination;
    };

    void upscale(VkCommandBuffer commands, Slot& slot, VkImage source, VkExtent2D drawn, VkImage destination);

    Device& device_;
    Desc desc_;
    vnr_context* context_ = nullptr;
    float sharpness_ = 0;
    std::vector<std::unique_ptr<Slot>> slots_;
};

// The corner of an image that holds a picture, and the layout in which the image is left.
struct Picture {
    VkImage image;
    VkExtent2D size;
    VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
};

// Bilinearly. `from` comes in its layout, and whatever else `to` held is lost.
void stretch(const Device& device, VkCommandBuffer commands, const Picture& from, const Picture& to);

// Of no commands, or of one command buffer, after `waits`.
void submit_after(const Device& device, Queue& queue, std::span<const VkSemaphore> waits, VkCommandBuffer commands,
                  VkSemaphore signal, VkFence fence);

}  // namespace vernier::layer
