// All that the game needs to use Vernier as its final blit. docs/integration.md walks through upscaling.cpp.
#pragma once

#include <vernier/vulkan.h>

#include <vernier/vernier.hpp>

#include "game.hpp"

namespace example {

vnr_context_desc describe_context(vnr_size display_size);

class Upscaling {
public:
    Upscaling(const gpu::Device& gpu, const vnr_context_desc& desc, Game& game);

    // Draws the scene at the render size, then upscales and tone-maps it to `screen` with the UI on top.
    void draw_frame(VkCommandBuffer commands, uint32_t frame_index, const gpu::Image& screen,
                    VkImageLayout present_layout);

    [[nodiscard]] const vnr_context* context() const { return context_.get(); }

private:
    vnr_context_desc desc_;
    Game& game_;
    vernier::UniqueDevice device_;
    vernier::UniqueContext context_;
};

}  // namespace example
