#include "techniques/neural/weights.hpp"

#include <algorithm>
#include <limits>

namespace vernier::neural {
namespace {

#include "techniques/neural/network.h"
#include "techniques/neural/tiles.h"

struct Source {
    Layer layer;
    int features = 0;  // its last inputs; the others are activations
    float feature_range = 0;
    bool linear = false;

    [[nodiscard]] constexpr bool is_feature(int input) const { return input >= layer.inputs - features; }
};

// In the order of the file, where each is a matrix [output][input] and then its biases. The kernel's shape follows.
constexpr std::array<Source, 7> kSources{{{kSense, kSenseFeatures, kSenseRange},
                                          {kSqueeze},
                                          {kPool},
                                          {kSurvey},
                                          {kGather, kResolveFeatures, kResolveRange},
                                          {kThink},
                                          {.layer = kDecide, .linear = true}}};
constexpr int kLayerNumbers = (kWeightWords + kBiasWords) * kWordChannels;
constexpr int kShapeNumbers = 2;

// Words, as MSVC takes no string this long.
constexpr uint32_t kShippedFile[] = {
#include "neural_weights.inc"
};

std::string_view shipped() { return {reinterpret_cast<const char*>(kShippedFile), sizeof(kShippedFile)}; }

// One output of a layer, for activations that run from 0 to 1.
struct Row {
    const Source& source;
    int output;
    const Weights& file;
    int first;  // the layer's first number

    [[nodiscard]] float number(int index) const {
        return file[static_cast<size_t>(first) + static_cast<size_t>(index)] / (source.linear ? 1 : kMostActivation);
    }
    [[nodiscard]] float bias() const { return number(source.layer.outputs * source.layer.inputs + output); }
    [[nodiscard]] float weight(int input) const {
        return number(output * source.layer.inputs + input) * (source.is_feature(input) ? 1 : kMostActivation);
    }
};

template <typename Number>
void put(std::span<std::byte> packed, int word, int index, Number number) {
    const int offset = word * kWordBytes + index * int{sizeof(number)};
    std::memcpy(&packed[static_cast<size_t>(offset)], &number, sizeof(number));
}

// For matrices a layer is [chunk of inputs][output][input]. Otherwise it is [word of inputs][group][input][output].
void pack_halves(const Row& row, bool matrices, std::span<std::byte> packed) {
    const auto to_half = [](float value) {
        return static_cast<uint16_t>(half_bits(std::clamp(value, -kLargestHalf, kLargestHalf)));
    };
    const Layer& layer = row.source.layer;
    const int in_group = row.output % kHalvesInGroup;
    for (int input = 0; input < layer.inputs; ++input) {
        const int index =
            matrices ? (input / kChunkChannels * layer.outputs + row.output) * kChunkChannels + input % kChunkChannels
                     : (input / kWordChannels * layer.outputs + row.output - in_group + input % kWordChannels) *
                               kHalvesInGroup +
                           in_group;
        put(packed, layer.first_weight, index, to_half(row.weight(input)));
    }
    put(packed, kWeightWords + layer.first_bias, row.output, to_half(row.bias()));
}

// A layer is [word of inputs][group][part][output][input]. Each output's largest weight becomes kMostByte.
void pack_bytes(const Row& row, std::span<std::byte> packed) {
    constexpr float kMostByte = 127;
    constexpr float kActivationSteps = 255;
    constexpr float kStepsBelowZero = 128;  // of an activation's byte
    const Layer& layer = row.source.layer;
    const auto for_one_step = [&](int input) {
        return row.weight(input) *
               (row.source.is_feature(input) ? row.source.feature_range / kMostByte : 1 / kActivationSteps);
    };
    float scale = std::numeric_limits<float>::min();
    for (int input = 0; input < layer.inputs; ++input) {
        scale = std::max(scale, std::abs(for_one_step(input)) / kMostByte);
    }
    const int in_group = row.output % kGroupSums;
    float on_activations = 0;
    for (int input = 0; input < layer.inputs; ++input) {
        const float weight = std::round(for_one_step(input) / scale);
        const int word =
            input / kChunkChannels * layer.outputs + row.output - in_group + input % kChunkChannels / kBytesInPart;
        put(packed, layer.first_weight / 2 + word, in_group * kBytesInPart + input % kBytesInPart,
            static_cast<int8_t>(weight));
        on_activations += row.source.is_feature(input) ? 0 : weight;
    }
    const int word = kFirstScale + 2 * ((layer.first_bias * kWordChannels + row.output) / kGroupSums);
    put(packed, word, in_group, scale);
    put(packed, word + 1, in_group, row.bias() + kStepsBelowZero * on_activations * scale);
}

void pack(const Weights& weights, vnr_inference form, std::span<std::byte> packed) {
    int first = 0;
    for (const Source& source : kSources) {
        for (int output = 0; output < source.layer.outputs; ++output) {
            const Row row{source, output, weights, first};
            if (form == VNR_INFERENCE_INT8) {
                pack_bytes(row, packed);
            } else {
                pack_halves(row, form == VNR_INFERENCE_MATRICES, packed);
            }
        }
        first += source.layer.outputs * (source.layer.inputs + 1);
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
    .packed_bytes = size_t{kWeightWords + kBiasWords} * kWordBytes,
    .pack = pack,
#ifdef VNR_NEURAL_MATRICES
    .rate = rate,
#endif
};

vec2 kernel_shape(const Weights& weights) { return {weights[kLayerNumbers], weights[kLayerNumbers + 1]}; }

}  // namespace vernier::neural
