// Trained numbers that the CPU mixes for each frame, so that one shader serves every ratio and kind of input.
#pragma once

#include <array>
#include <bit>

#include "core/frame.hpp"
#include "techniques/common/octaves.hpp"
#include "techniques/temporal/paired_halves.hpp"

namespace vernier::temporal {

// Frames after a reset at which youth has halved.
inline constexpr float kYouthFrames = 4.0F;

// A frame's weights are the first row, plus each other row times its condition.
template <typename Weights>
struct WeightTable {
    using Row = std::array<float, sizeof(Weights) / sizeof(float)>;

    int format_version;
    Row base, per_octave_of_ratio, per_octave_squared, tone_mapped, without_object_motion, with_reactive_mask, youth;

    [[nodiscard]] Weights weights_for(const Frame& frame) const {
        const vec2 ratio = to_vec2(frame.display_size) / to_vec2(frame.render_size);
        const float octaves = octaves_above_double(ratio);
        Row sum = base;
        const auto add = [&sum](const Row& row, float condition) {
            for (size_t i = 0; i < sum.size(); ++i) {
                sum[i] += row[i] * condition;
            }
        };
        add(per_octave_of_ratio, octaves);
        add(per_octave_squared, octaves * octaves);
        add(tone_mapped, frame.variant.tone_mapped ? 1.0F : 0.0F);
        add(without_object_motion, frame.variant.motion_image && !frame.motion_lacks_objects ? 0.0F : 1.0F);
        add(with_reactive_mask, frame.variant.reactive_mask ? 1.0F : 0.0F);
        add(youth, kYouthFrames / (kYouthFrames + static_cast<float>(frame.frames_since_reset)));
        auto weights = std::bit_cast<Weights>(sum);
        if (frame.variant.native_half) {
            pair_halves(weights.network);
        }
        return weights;
    }
};

}  // namespace vernier::temporal
