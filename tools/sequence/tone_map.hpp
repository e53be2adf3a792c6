// The tone map of scores and of display-range input: x / (1 + x) on each of R, G and B, after the exposure.
#pragma once

#include <cstdint>
#include <vector>

#include "sequence/image.hpp"

namespace vernier::tools {

// From 0 to 1. Negative values give 0, and NaN stays NaN.
float tone_map(float scene_linear, float exposure);

void tone_map(ColorImage& image, float exposure);

// White has no inverse, so it counts as the half just below 1, which stands for 2047 times display white.
void undo_tone_map(ColorImage& image, float exposure);

// Stores curve(R), curve(G) and curve(B) of each pixel in `destination`, which may be `source`. A half has few enough
// values to tabulate, so a costly curve takes no longer than a cheap one.
template <typename Value, size_t kChannels, typename Curve>
void apply_curve(const ColorImage& source, Image<Value, kChannels>& destination, const Curve& curve) {
    std::vector<Value> table(size_t{1} << 16U);
    for (size_t bits = 0; bits < table.size(); ++bits)
        table[bits] = curve(Half(Half::FromBits, static_cast<uint16_t>(bits)));
    const std::span<const Half> from = source.values();
    const std::span<Value> to = destination.values();
    for (size_t pixel = 0; pixel < source.size().area(); ++pixel) {
        for (size_t channel = 0; channel < 3; ++channel)
            to[kChannels * pixel + channel] = table[from[4 * pixel + channel].bits()];
    }
}

}  // namespace vernier::tools
