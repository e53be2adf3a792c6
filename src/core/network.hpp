// What the core knows of a technique that is a network: its weights, and the ways to compute it.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "vernier/vernier.h"

namespace vernier {

// A product of cooperative matrices that a subgroup can compute: (m x k) (k x n) + (m x n), all of halves.
struct MatrixShape {
    uint32_t m = 0;
    uint32_t n = 0;
    uint32_t k = 0;
    uint32_t subgroup_size = 0;
    uint32_t shared_bytes = 0;  // the most that a work group may have
};

// Those of a device, in its order of preference.
struct MatrixShapes {
    std::array<MatrixShape, 16> shapes{};
    size_t count = 0;
};

// What a device does with dot products of four signed bytes.
enum class DotProducts : uint8_t { kNone, kEmulated, kAccelerated };

struct Inference {
    vnr_inference form = VNR_INFERENCE_AUTO;  // which it stays only if there is no network
    MatrixShape shape;                        // for VNR_INFERENCE_MATRICES
};

// The numbers of a file that has been checked: each fits a half. They lie in that file, at any alignment.
class Weights {
public:
    static_assert(std::endian::native == std::endian::little);

    Weights() = default;
    explicit Weights(std::string_view numbers) : numbers_(numbers) {}

    [[nodiscard]] size_t size() const { return numbers_.size() / sizeof(float); }
    float operator[](size_t index) const {
        float value = 0;
        std::memcpy(&value, &numbers_[index * sizeof(float)], sizeof(float));
        return value;
    }

private:
    std::string_view numbers_;
};

struct Network {
    uint32_t description_crc = 0;  // these two must be those of a weights file
    uint32_t weight_count = 0;
    std::string_view (*shipped)() = nullptr;  // the file for hosts that give none
    size_t packed_bytes = 0;                  // of kWeights; a multiple of 16
    // Lays the weights out as the shaders of a form read them, in packed_bytes of zeros.
    void (*pack)(const Weights& weights, vnr_inference form, std::span<std::byte> packed) = nullptr;
    // The highest wins, and 0 rules a shape out. Null if the build has no shaders for matrices.
    uint32_t (*rate)(const MatrixShape& shape) = nullptr;
};

inline constexpr float kLargestHalf = 65504.0F;

// The bits of the nearest half, for a value that does not overflow one.
inline uint32_t half_bits(float value) {
    // This moves a half's exponents to the bottom of a float's, where 13 more bits of fraction are all that differs.
    const auto rebased = std::bit_cast<uint32_t>(std::abs(value) * 0x1p-112F);
    return (std::signbit(value) ? 0x8000U : 0U) | ((rebased + 0x1000U) >> 13U);
}

}  // namespace vernier
