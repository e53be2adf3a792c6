// Draws an upscaler's inputs as a game with dynamic resolution does: into a corner of images of the largest size.
#pragma once

#include "render/filters.hpp"
#include "render/renderer.hpp"
#include "render/shot.hpp"
#include "sequence/sequence.hpp"
#include "vernier/vernier.h"

namespace vernier::tools::render {

inline constexpr float kFrameSeconds = 1.0F / 60;
inline constexpr float kDefaultBloom = 0.05F;

// One frame for an upscaler. The images are in kRestingLayout; `motion` and `reactive` may be null.
struct LiveFrame {
    FrameParameters parameters;
    const gpu::Image* color = nullptr;
    const gpu::Image* depth = nullptr;
    const gpu::Image* motion = nullptr;
    const gpu::Image* reactive = nullptr;
};

inline float aspect_of(Size size) { return static_cast<float>(size.width) / static_cast<float>(size.height); }
inline float width_ratio(Size display_size, Size render_size) {
    return static_cast<float>(display_size.width) / static_cast<float>(render_size.width);
}
inline float pixel_share(Size display_size, Size render_size) {
    return static_cast<float>(render_size.area()) / static_cast<float>(display_size.area());
}

// A frame of a shot, counted from 0, without jitter.
View view_of(const Scene& scene, const Shot& shot, Size display_size, uint64_t frame);

// Sets the jitter and mip bias that `upscaler` asks for. `ratio` is display width / render width.
void sample_for(const vnr_upscaler* upscaler, uint64_t frame_index, float ratio, View& view);

// With exposure 1 and no reset.
FrameParameters parameters_of(const View& view, Size render_size);

class LiveScene {
public:
    LiveScene(const gpu::Device& device, Size max_render_size, float bloom = kDefaultBloom);

    // After Renderer::prepare.
    LiveFrame draw(VkCommandBuffer commands, const Renderer& renderer, const View& view, Size render_size) const;

private:
    Targets targets_;
    Bloom bloom_;
};

}  // namespace vernier::tools::render
