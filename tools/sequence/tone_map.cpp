#include "sequence/tone_map.hpp"

#include <algorithm>

namespace vernier::tools {
namespace {

constexpr float kLargestHalf = 65504.0F;
constexpr float kHalfBelowOne = 1.0F - 1.0F / 2048;

}  // namespace

float tone_map(float scene_linear, float exposure) {
    const double exposed = double{std::clamp(scene_linear, 0.0F, kLargestHalf)} * exposure;
    return static_cast<float>(exposed / (1 + exposed));
}

void tone_map(ColorImage& image, float exposure) {
    apply_curve(image, image, [exposure](float value) { return tone_map(value, exposure); });
}

void undo_tone_map(ColorImage& image, float exposure) {
    apply_curve(image, image, [exposure](float value) {
        const float mapped = std::clamp(value, 0.0F, kHalfBelowOne);
        return std::min(mapped / (1 - mapped) / exposure, kLargestHalf);
    });
}

}  // namespace vernier::tools
