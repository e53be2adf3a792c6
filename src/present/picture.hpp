// The presenter's own images. They hold the swapchain's bits, so that any queue can copy them there.
#pragma once

#include "present/gpu.hpp"

namespace vernier::present {

struct Formats {
    VkFormat shown;
    // What shaders take those bits for: one that every device can store to, with no sRGB decoding. Where that swaps red
    // and blue it does so in every input and in the output, which is no matter to interpolation.
    VkFormat plain;
    // The same two for UI with an alpha, for which two bits would not do.
    VkFormat ui;
    VkFormat plain_ui;
};

// Throws for a format that cannot be presented.
Formats formats_for(VkFormat swapchain_format);

// It keeps track of its layout.
class Picture {
public:
    enum class Use { kInput, kOutput };

    Picture(const Gpu& gpu, vnr_size size, VkFormat shown, VkFormat plain, Use use);

    void move_to(VkCommandBuffer commands, VkImageLayout layout);
    // The same, dropping what it held.
    void discard(VkCommandBuffer commands, VkImageLayout layout);
    // From an image in the layout for that. Only an input can be blitted to.
    void take(VkCommandBuffer commands, const vnr_vk_image& source);
    // Bit for bit.
    void take(VkCommandBuffer commands, Picture& source);
    void clear(VkCommandBuffer commands);
    [[nodiscard]] bool needs_blit(const vnr_vk_image& source) const;

    [[nodiscard]] const vnr_vk_image& plain() const { return plain_; }
    [[nodiscard]] VkImageView shown_view() const { return *shown_view_; }  // of an output
    [[nodiscard]] VkDeviceSize bytes() const { return bytes_; }

private:
    [[nodiscard]] OwnedImageView make_view(VkFormat format, VkImageUsageFlags usage) const;

    const Gpu& gpu_;
    VkFormat shown_;
    OwnedMemory memory_;
    OwnedImage image_;
    OwnedImageView plain_view_;
    OwnedImageView shown_view_;
    vnr_vk_image plain_{};
    VkDeviceSize bytes_ = 0;
};

}  // namespace vernier::present
