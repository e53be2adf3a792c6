// How the graphics APIs' formats hold their values.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sequence/image.hpp"

namespace vernier::tools {

enum class Encoding : uint8_t { kUnorm, kSrgb, kSnorm, kFloat, kSharedExponent };

// Formats that a shader cannot tell apart, such as RGBA8 and BGRA8, share one.
struct TexelLayout {
    Encoding encoding = Encoding::kFloat;
    std::array<uint8_t, 4> bits{};  // Of R, G, B and A, from the lowest bit of a texel up.

    // Whether a half tells all of a channel's values apart.
    [[nodiscard]] bool fits_halves() const;
    [[nodiscard]] size_t texel_bytes() const;
    bool operator==(const TexelLayout&) const = default;
};

// By Vulkan's name less VK_FORMAT_, or by OpenGL's. A depth format counts as one float.
std::optional<TexelLayout> find_texel_layout(std::string_view format);

using Texel = std::array<float, 4>;

// Each value becomes the nearest that the layout has.
void pack_texel(const Texel& values, const TexelLayout& layout, std::byte* texel);
// Not for a shared exponent, which nothing draws to. A missing alpha is 1.
Texel unpack_texel(const std::byte* texel, const TexelLayout& layout);

}  // namespace vernier::tools
