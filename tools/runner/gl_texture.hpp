#pragma once

#include "gpu/gl_context.hpp"
#include "runner/device.hpp"
#include "vernier/gles.h"

namespace vernier::tools {

// The sized internal format.
uint32_t to_gl(Format format);

class GlTexture final : public Texture {
public:
    GlTexture(gpu::GlContext& gl, const TextureDesc& desc);
    ~GlTexture() override;

    void upload(std::span<const std::byte> texels) override;
    void read_back(std::span<std::byte> texels) override;

    static vnr_gl_image describe(const FrameTextures::Rectangle& rectangle);

private:
    gpu::GlContext& gl_;
    // Both are 0 for the default framebuffer.
    uint32_t texture_ = 0;
    uint32_t framebuffer_ = 0;  // made for the first read_back
};

}  // namespace vernier::tools
