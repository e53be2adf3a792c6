// Films a scene frame by frame into CPU memory, in the conventions of a sequence.
#pragma once

#include <optional>

#include "render/live_scene.hpp"

namespace vernier::tools::render {

struct FilmSettings {
    Size display_size{960, 540};
    float scale = 2;  // Display size / render size.
    uint32_t reference_samples = 32;
    float bloom = kDefaultBloom;  // The share of light that goes into the glow.
    Shot shot;
};

class Film {
public:
    // The device and the scene must outlive the film.
    Film(const gpu::Device& device, const Scene& scene, const FilmSettings& settings);

    [[nodiscard]] DepthConvention depth_convention() const;
    [[nodiscard]] FrameParameters parameters(uint32_t frame) const;
    // At render size, with the default upscaler's jitter and mip bias.
    FrameImages inputs(uint32_t frame);
    // At display size: each pixel is the mean of samples spread over its square.
    ColorImage reference(uint32_t frame);

private:
    [[nodiscard]] View jittered_view(uint32_t frame) const;
    View prepare(uint32_t frame);

    const gpu::Device& device_;
    const Scene& scene_;
    FilmSettings settings_;
    Renderer renderer_;
    std::optional<uint32_t> prepared_frame_;
    LiveScene inputs_;
    Targets reference_targets_;
    Average reference_average_;
    Bloom reference_bloom_;
};

}  // namespace vernier::tools::render
