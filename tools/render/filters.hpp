// Passes over a finished picture in kRestingLayout. Those that change it in place need one from make_color_target().
#pragma once

#include <deque>
#include <memory>

#include "render/targets.hpp"

namespace vernier::tools::render {

class FilterSteps;

// Spreads a share of all light into a wide glow, as a lens does. The glow's width is a share of the picture's height,
// and there is no threshold, so that a picture and its supersampled reference get the same glow.
class Bloom {
public:
    Bloom(const gpu::Device& device, const gpu::Image& picture, float share);
    ~Bloom();

    // To the top left corner.
    void apply(VkCommandBuffer commands, Size size) const;

private:
    std::deque<gpu::Image> levels_;
    std::unique_ptr<FilterSteps> steps_;
};

// A copy of a picture in display range, as an engine that tone-maps before the upscale has it.
class ToneMappedCopy {
public:
    ToneMappedCopy(const gpu::Device& device, const gpu::Image& picture);
    ~ToneMappedCopy();

    // Of the top left corner.
    const gpu::Image& make(VkCommandBuffer commands, Size size, float exposure) const;

private:
    gpu::Image copy_;
    std::unique_ptr<FilterSteps> steps_;
};

// The mean of a picture that is drawn `count` times.
class Average {
public:
    Average(const gpu::Device& device, const gpu::Image& picture, uint32_t count);
    ~Average();

    // Call after each drawing, counting from 0. After the last one the picture holds the mean.
    void add(VkCommandBuffer commands, uint32_t index) const;

private:
    uint32_t count_;
    gpu::Image sum_;
    std::unique_ptr<FilterSteps> steps_;
};

}  // namespace vernier::tools::render
