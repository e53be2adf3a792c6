// A context's history and scratch images and buffers, packed into one block of memory for each kind.
#pragma once

#include "backends/vulkan/barriers.hpp"
#include "backends/vulkan/owned.hpp"
#include "core/own_copies.hpp"

namespace vernier::vulkan {

// What a binding refers to in one frame. Null if the variant has no such image.
struct BoundImage {
    TrackedImage* tracked = nullptr;
    VkImageView view = VK_NULL_HANDLE;
    VkBuffer buffer = VK_NULL_HANDLE;  // in place of the view
};

class OwnImages {
public:
    // Makes the images without memory, after which their needs are known.
    vnr_result create(const Device& device, const Setup& setup);
    vnr_result bind_memory(const Device& device, const vnr_vk_context_desc& desc);

    [[nodiscard]] const VkMemoryRequirements& persistent_needs() const { return persistent_.needs; }
    [[nodiscard]] const VkMemoryRequirements& scratch_needs() const { return scratch_.needs; }

    BoundImage find(const Binding& binding, uint32_t parity);

    // Stops trusting the recorded state of images that others may have written, or whose last frame may never have run.
    void begin_frame(bool reset);

private:
    struct Block {
        VkMemoryRequirements needs{0, 1, ~0U};
        OwnedMemory memory;  // null if it is the host's
    };

    struct Copy {
        const Image* spec = nullptr;
        VkDeviceSize offset = 0;  // in its block
        OwnedImage image;
        OwnedImageView view;
        OwnedBuffer buffer;  // in place of those two
        TrackedImage tracked;
    };

    Block& block_of(const Image& spec) { return spec.lifetime == Lifetime::kScratch ? scratch_ : persistent_; }
    vnr_result create_image(const Device& device, Copy& copy, const ImageUse& use, vnr_size size);
    vnr_result create_buffer(const Device& device, Copy& copy, VkDeviceSize bytes);
    void place(Copy& copy, const VkMemoryRequirements& needs);
    vnr_result bind_block(const Device& device, Block& block, vnr_vk_memory supplied, const char* field);

    Block persistent_;
    Block scratch_;
    OwnCopies<Copy> copies_;
};

}  // namespace vernier::vulkan
