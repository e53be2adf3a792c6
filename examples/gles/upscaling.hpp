// All that the game adds to use Vernier. docs/opengl.md walks through it.
#pragma once

#include <vernier/gles.h>

#include <map>
#include <string>
#include <vernier/vernier.hpp>

#include "game.hpp"

namespace gles_example {

// Linked programs by key. A game keeps them in files, from one run to the next.
using ProgramCache = std::map<std::string, std::string>;

vnr_context_desc describe_context(vnr_size display_size);

class Upscaling {
public:
    Upscaling(const vnr_context_desc& desc, ProgramCache& cache);

    // Draws the scene at render size, and leaves it upscaled on the default framebuffer.
    void draw_frame(const Game& game, uint32_t frame_index);
    // Before this object is destroyed, if its GL context is gone.
    void on_context_lost() { vnr_gl_device_abandon(device_.get()); }

    [[nodiscard]] const vnr_context* context() const { return context_.get(); }

private:
    vnr_context_desc desc_;
    vernier::UniqueDevice device_;
    vernier::UniqueContext context_;
};

}  // namespace gles_example
