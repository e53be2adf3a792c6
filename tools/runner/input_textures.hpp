#pragma once

#include "runner/device.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tools {

// Makes `texture` hold the image, or be null if that is empty.
template <typename ImageType>
void update_texture(Device& device, std::unique_ptr<Texture>& texture, Format format, const ImageType& image) {
    if (image.empty()) {
        texture.reset();
        return;
    }
    if (!texture || texture->desc().size != image.size()) texture = device.create_texture({format, image.size()});
    texture->upload(image.bytes());
}

// One frame's input images on a device.
class InputTextures {
public:
    explicit InputTextures(Device& device) : device_(&device) {}

    // Images that are empty, or that such a frame never reads, are left out.
    void upload(const FrameImages& images, const vnr_context_desc& desc, const vnr_frame& frame);

    // With no exposure and no output.
    [[nodiscard]] FrameTextures textures() const;
    // Of those, the ones that such a context reads.
    [[nodiscard]] FrameTextures textures_for(const vnr_context_desc& desc) const;

private:
    Device* device_;
    std::unique_ptr<Texture> color_;
    std::unique_ptr<Texture> depth_;
    std::unique_ptr<Texture> motion_;
    std::unique_ptr<Texture> reactive_;
};

}  // namespace vernier::tools
