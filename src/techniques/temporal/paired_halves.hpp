// A network's numbers as float16_t shaders read them. Converting in the shader would cost more than halves save.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>

#include "core/network.hpp"
#include "core/shader_types.hpp"

namespace vernier::temporal {

// Never a NaN, which a copy might alter: those bits would need an infinite `high`.
inline float paired(float low, float high) { return std::bit_cast<float>(half_bits(low) | half_bits(high) << 16U); }

// An even unit's input weights are paired with the next unit's. Four output weights move into the first two places.
template <typename Network>
void pair_halves(Network& network) {
    const auto pair_within = [](auto& vectors) {
        for (vec4& four : vectors) {
            four = {paired(four.x, four.y), paired(four.z, four.w), 0.0F, 0.0F};
        }
    };
    const size_t count = std::size(network.units);
    for (size_t unit = 0; unit < count; unit += 2) {
        auto& inputs = network.units[unit].inputs;
        const auto& next = network.units[std::min(unit + 1, count - 1)].inputs;
        std::ranges::transform(inputs, next, inputs, [](vec4 a, vec4 b) {
            return vec4{paired(a.x, b.x), paired(a.y, b.y), paired(a.z, b.z), paired(a.w, b.w)};
        });
    }
    for (auto& unit : network.units) {
        pair_within(unit.outputs);
    }
    pair_within(network.output_biases);
}

}  // namespace vernier::temporal
