// Pictures in CPU memory.
#pragma once

#include <Imath/half.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vernier::tools {

using Half = Imath::half;

// The longest side, in pixels, that the tools accept.
inline constexpr uint32_t kMaxImageSide = 16384;

struct Size {
    uint32_t width = 0;
    uint32_t height = 0;

    [[nodiscard]] size_t area() const { return size_t{width} * height; }
    bool operator==(const Size&) const = default;
};

// "960x540"
inline std::string to_string(Size size) { return std::to_string(size.width) + "x" + std::to_string(size.height); }

// Rows run from the top with no padding, and a pixel's channels lie side by side, as a GPU copy expects them.
template <typename Value, size_t kChannels>
class Image {
public:
    Image() = default;
    explicit Image(Size size, Value fill = Value{0}) : size_(size), values_(size.area() * kChannels, fill) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] bool empty() const { return values_.empty(); }

    [[nodiscard]] std::span<Value> values() { return values_; }
    [[nodiscard]] std::span<const Value> values() const { return values_; }
    [[nodiscard]] std::span<std::byte> bytes() { return std::as_writable_bytes(values()); }
    [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(values()); }

    [[nodiscard]] Value& at(uint32_t x, uint32_t y, size_t channel = 0) { return values_[index(x, y) + channel]; }
    [[nodiscard]] const Value& at(uint32_t x, uint32_t y, size_t channel = 0) const {
        return values_[index(x, y) + channel];
    }

    bool operator==(const Image&) const = default;

private:
    [[nodiscard]] size_t index(uint32_t x, uint32_t y) const { return (size_t{y} * size_.width + x) * kChannels; }

    Size size_;
    std::vector<Value> values_;
};

using ColorImage = Image<Half, 4>;   // RGBA16F
using DepthImage = Image<float, 1>;  // R32F
using MotionImage = Image<Half, 2>;  // RG16F
using MaskImage = Image<Half, 1>;    // R16F

}  // namespace vernier::tools
