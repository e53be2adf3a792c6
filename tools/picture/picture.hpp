// A picture file's pixels, at the file's own precision, and what the file says about them.
#pragma once

#include <algorithm>
#include <any>
#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>

#include "sequence/image.hpp"

namespace vernier::tools {

// Whole numbers are display colour in the file's own encoding, with straight alpha. Halves and floats are linear light,
// with premultiplied alpha.
enum class Sample : uint8_t { kByte, kWord, kHalf, kFloat };

// Calls `function` with a value of the sample's type.
template <typename Function>
void with_type_of(Sample sample, const Function& function) {
    switch (sample) {
        case Sample::kByte:
            return function(uint8_t{});
        case Sample::kWord:
            return function(uint16_t{});
        case Sample::kHalf:
            return function(Half{});
        case Sample::kFloat:
            return function(float{});
    }
}

inline bool is_linear(Sample sample) { return sample == Sample::kHalf || sample == Sample::kFloat; }

inline size_t pixel_bytes(Sample sample) {
    size_t bytes = 0;
    with_type_of(sample, [&](auto value) { bytes = 4 * sizeof(value); });
    return bytes;
}

template <typename Value>
using Pixel = std::array<Value, 4>;
inline constexpr size_t kAlpha = 3;

template <typename Value>
inline constexpr float kOpaque = std::is_integral_v<Value> ? static_cast<float>(std::numeric_limits<Value>::max()) : 1;

template <typename Value>
Value rounded(float value) {
    return static_cast<Value>(std::is_integral_v<Value> ? std::clamp(value + 0.5F, 0.0F, kOpaque<Value>) : value);
}

// Always RGBA, in rows from the top with no padding. New pixels hold anything, so a file that claims more than it has
// costs no time.
class Pixels {
public:
    Pixels() = default;
    Pixels(Size size, Sample sample)
        : size_(size),
          sample_(sample),
          bytes_(std::make_unique_for_overwrite<std::byte[]>(size.area() * pixel_bytes(sample))) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] Sample sample() const { return sample_; }
    [[nodiscard]] std::span<std::byte> bytes() const { return {bytes_.get(), size_.area() * pixel_bytes(sample_)}; }
    [[nodiscard]] uint8_t* row(uint32_t y) const {
        return reinterpret_cast<uint8_t*>(bytes_.get()) + size_t{y} * size_.width * pixel_bytes(sample_);
    }
    template <typename Value>
    [[nodiscard]] std::span<Pixel<Value>> as() const {
        return {reinterpret_cast<Pixel<Value>*>(bytes_.get()), size_.area()};
    }

private:
    Size size_;
    Sample sample_ = Sample::kByte;
    std::unique_ptr<std::byte[]> bytes_;
};

// What PNG and JPEG say of colour, in falling order of rank.
struct ColorTags {
    std::vector<uint8_t> code_points;  // PNG's cICP chunk
    std::vector<uint8_t> icc_profile;
    std::optional<int> srgb_intent;
    std::optional<double> gamma;                          // sample = light ^ gamma
    std::optional<std::array<double, 8>> chromaticities;  // x and y of white, red, green and blue
};

// Pixels per inch, or with no unit only their shape.
struct Density {
    double x = 1;
    double y = 1;
    bool per_inch = false;
};

// Where the pixels lie in the picture that a viewer shows. Only in OpenEXR can the two differ.
struct Placement {
    Size canvas;
    int64_t x = 0;
    int64_t y = 0;
    Size size;
};

struct Picture {
    Pixels pixels;
    Placement placement;
    bool grey = false;       // R, G and B are equal
    bool has_alpha = false;  // otherwise A is opaque
    int packed_bits = 0;     // 1, 2 or 4 for a grey PNG of fewer than 8, whose samples are spread from 0 to 255
    ColorTags color;
    Density density;
    std::any exr_header;
    std::vector<std::string> notes;  // what the user should know, such as what the result will lack
};

}  // namespace vernier::tools
