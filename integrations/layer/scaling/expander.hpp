// Stretches a picture from the corner of its image over the whole, for a command that is not scaled.
#pragma once

#include "layer/scaling/notes.hpp"
#include "layer/tracking/owned.hpp"
#include "layer/tracking/spares.hpp"

namespace vernier::layer {

// Any threads may call it.
class Expander {
public:
    explicit Expander(const Device& device) : device_(device) {}

    // Throws unless `expand` would work, whatever the scale.
    void require_fit(const Placement& placement, uint32_t queue_family) const;
    // Leaves the image in its layout. What has not been upscaled is filtered; depth and other data are not.
    void expand(VkCommandBuffer commands, const Placement& placement, Loans& loans);

private:
    struct Scratch {
        VkFormat format;
        VkExtent2D size;
        std::shared_ptr<const OwnedImage> image;
    };

    std::shared_ptr<const OwnedImage> scratch(VkFormat format, VkExtent2D size);

    const Device& device_;
    std::mutex mutex_;
    std::vector<Scratch> scratches_;  // the newest last
};

// For messages, as a profile would name it.
std::string describe_scene_image(const Device& device, const Image& image);

}  // namespace vernier::layer
