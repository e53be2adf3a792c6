// The Vulkan example's game, as this example's engine draws it.
#pragma once

#include <vernier/vernier.h>

#include "game.hpp"

namespace example {

vnr_context_desc describe_scene(const vnr_upscaler* upscaler, vnr_size render_size, vnr_size display_size);

// Draws a jittered frame, and leaves the game's images in the GENERAL layout.
vnr_frame draw_scene(VkCommandBuffer commands, const Game& game, const vnr_context_desc& desc, uint32_t frame_index);

}  // namespace example
