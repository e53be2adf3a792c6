// `auto` for one side: the rules' pick at once, then the one that trials find.
#pragma once

#include "render/live_upscaler.hpp"

namespace vernier::tools::view {

class AutoChoice {
public:
    // `desc` has the largest render size that frames will have.
    AutoChoice(const gpu::Device& device, const vnr_device& vernier, const vnr_context_desc& desc,
               float budget_milliseconds, Size min_render_size);

    [[nodiscard]] vnr_auto_pick pick() const;

    // Between frames. It may compile.
    void prepare();
    // Before the frame's own upscale, which overwrites `output`.
    void run_trials(VkCommandBuffer commands, const vnr_frame& frame, const render::LiveFrame& images,
                    const gpu::Image& output) const;

private:
    vnr_options options_;
    UniqueAuto chooser_;
    uint32_t frames_ = 0;
};

// Whether a context made for one can run the other.
bool same_shaders(const vnr_auto_candidate& one, const vnr_auto_candidate& other);

}  // namespace vernier::tools::view
