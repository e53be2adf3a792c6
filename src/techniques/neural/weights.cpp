#include "techniques/neural/weights.hpp"

namespace vernier::neural {
namespace {

#include "techniques/neural/network.h"
#include "techniques/neural/tiles.h"

// In the order of the file, where each is a matrix [output][input] and then its biases. The kernel's shape follows.
constexpr std::array kLayers{kSense, kSqueeze, kPool, kWiden, kNarrow, kGather, kThink, kDecide};
constexpr int kLayerNumbers = (kWeightWords + kBiasWords) * kWordChannels;
constexpr int kShapeNumbers = 2;

// Words, as MSVC takes no string this long.
constexpr uint32_t kShippedFile[] = {
#include "neural_weights.inc"
};

std::string_view shipped() { return {reinterpret_cast<const char*>(kShippedFile), sizeof(kShippedFile)}; }

void pack(const Weights& weights, std::span<std::byte> packed) {
    size_t next = 0;
    const auto put = [&](int word, int channel) {
        const auto bits = static_cast<uint16_t>(half_bits(weights[next]));
        std::memcpy(&packed[static_cast<size_t>(word * kWordChannels + channel) * sizeof(bits)], &bits, sizeof(bits));
    };
    for (const Layer& layer : kLayers) {
        for (int output = 0; output < layer.outputs; ++output) {
            for (int input = 0; input < layer.inputs; ++input, ++next) {
                const int row = output % kWordChannels;
                const int column = input % kWordChannels;
                const int square = layer.first_weight + input / kWordChannels % kChunkWords +
                                   (input / kChunkChannels * layer.outputs + output - row) * kChunkWords;
                put(square + row * kChunkWords, column);
                put(kFirstPortableWeight + square + column * kChunkWords, row);
            }
        }
        for (int output = 0; output < layer.outputs; ++output, ++next) {
            put(kWeightWords + layer.first_bias, output);
        }
    }
}

// The larger the better: a product then takes the fewest loads.
[[maybe_unused]] uint32_t rate(const MatrixShape& shape) {
    const auto fits = [](uint32_t side) { return side == kWordChannels || side == kChunkChannels; };
    // Each thread of a subgroup takes its elements in pairs.
    const auto fills = [&](uint32_t count) { return count % shape.subgroup_size == 0; };
    const bool usable = fits(shape.m) && fits(shape.n) && fits(shape.k) && fills(kPrepareThreads) &&
                        fills(kContextThreads) && fills(kResolveThreads) && fills(kArrangeThreads) &&
                        fills(shape.m * shape.n / 2) && fills(shape.k * shape.n / 2);
    return usable ? shape.m * shape.n * shape.k : 0;
}

}  // namespace

constexpr Network kNetwork{
    .description_crc = NEURAL_DESCRIPTION_CRC,
    .weight_count = kLayerNumbers + kShapeNumbers,
    .shipped = shipped,
    .packed_bytes = size_t{kFirstPortableWeight + kWeightWords} * kWordBytes,
    .pack = pack,
#ifdef VNR_NEURAL_MATRICES
    .rate = rate,
#endif
};

vec2 kernel_shape(const Weights& weights) { return {weights[kLayerNumbers], weights[kLayerNumbers + 1]}; }

}  // namespace vernier::neural
