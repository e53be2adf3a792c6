// Using the game's images and leaving them as they were; and the temporal stage's own.
#pragma once

#include "layer/temporal/rules.hpp"
#include "layer/tracking/owned.hpp"

namespace vernier::layer {

// Throws, naming the profile's `key`, unless the image can be used so. Transfers may be blits.
void require_use(const Device& device, const ImageInUse& image, VkImageUsageFlags usage, const char* key);

// Holds one of the game's images in another layout for as long as it lives.
class BorrowedImage : Pinned {
public:
    BorrowedImage(const CommandBuffer& commands, const ImageInUse& image, VkImageLayout layout);
    ~BorrowedImage();

private:
    const CommandBuffer& commands_;
    const ImageInUse& image_;
    VkImageLayout layout_;
};

// In VK_IMAGE_LAYOUT_GENERAL once it has been written.
class StageImage {
public:
    StageImage(const Device& device, VkFormat format, VkExtent2D size, VkImageUsageFlags usage = 0);

    // Before it is written anew.
    void discard(const CommandBuffer& commands) const;
    // The whole of a game's image of the same size, or its corner.
    void copy_from(const CommandBuffer& commands, const ImageInUse& source, Scale scale = {}) const;
    void copy_to(const CommandBuffer& commands, const ImageInUse& destination, VkRect2D area) const;

    [[nodiscard]] const vnr_vk_image& described() const { return described_; }

private:
    OwnedImage image_;
    OwnedView view_;
    vnr_vk_image described_;
};

// Between two of the game's images, at the same place in both.
void copy_area(const CommandBuffer& commands, const ImageInUse& source, const ImageInUse& destination, VkRect2D area);

}  // namespace vernier::layer
