#include "sequence/texel_layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace vernier::tools {
namespace {

using enum Encoding;

struct NamedLayout {
    TexelLayout layout;
    std::array<std::string_view, 14> names;
};

constexpr NamedLayout kLayouts[] = {
    {{kFloat, {16, 16, 16, 16}}, {"R16G16B16A16_SFLOAT", "GL_RGBA16F", "GL_RGB16F"}},
    {{kFloat, {32, 32, 32, 32}}, {"R32G32B32A32_SFLOAT", "GL_RGBA32F"}},
    {{kUnorm, {8, 8, 8, 8}}, {"R8G8B8A8_UNORM", "B8G8R8A8_UNORM", "A8B8G8R8_UNORM_PACK32", "GL_RGBA8", "GL_RGB8"}},
    {{kSrgb, {8, 8, 8, 8}}, {"R8G8B8A8_SRGB", "B8G8R8A8_SRGB", "A8B8G8R8_SRGB_PACK32", "GL_SRGB8_ALPHA8", "GL_SRGB8"}},
    {{kUnorm, {16, 16, 16, 16}}, {"R16G16B16A16_UNORM", "GL_RGBA16"}},
    {{kUnorm, {10, 10, 10, 2}}, {"A2B10G10R10_UNORM_PACK32", "A2R10G10B10_UNORM_PACK32", "GL_RGB10_A2"}},
    {{kFloat, {11, 11, 10}}, {"B10G11R11_UFLOAT_PACK32", "GL_R11F_G11F_B10F"}},
    {{kSharedExponent, {9, 9, 9, 5}}, {"E5B9G9R9_UFLOAT_PACK32", "GL_RGB9_E5"}},
    {{kUnorm, {5, 6, 5}}, {"R5G6B5_UNORM_PACK16", "B5G6R5_UNORM_PACK16", "GL_RGB565"}},
    {{kFloat, {16, 16}}, {"R16G16_SFLOAT", "GL_RG16F"}},
    {{kFloat, {32, 32}}, {"R32G32_SFLOAT", "GL_RG32F"}},
    {{kSnorm, {16, 16}}, {"R16G16_SNORM", "R16G16B16A16_SNORM", "GL_RG16_SNORM", "GL_RGBA16_SNORM"}},
    {{kUnorm, {8}}, {"R8_UNORM", "R8G8_UNORM", "GL_R8", "GL_RG8"}},
    {{kUnorm, {16}}, {"R16_UNORM", "GL_R16"}},
    {{kFloat, {16}}, {"R16_SFLOAT", "GL_R16F"}},
    {{kFloat, {32}},
     {"R32_SFLOAT", "D32_SFLOAT", "D16_UNORM", "X8_D24_UNORM_PACK32", "D32_SFLOAT_S8_UINT", "D24_UNORM_S8_UINT",
      "D16_UNORM_S8_UINT", "GL_R32F", "GL_DEPTH_COMPONENT16", "GL_DEPTH_COMPONENT24", "GL_DEPTH_COMPONENT32",
      "GL_DEPTH_COMPONENT32F", "GL_DEPTH24_STENCIL8", "GL_DEPTH32F_STENCIL8"}},
};

constexpr size_t kAlpha = 3;
// A float of 10 or 11 bits is a half without its sign and its last bits.
constexpr uint32_t kUnsignedHalfBits = 15;
// Both APIs keep red in the highest bits of a 5-6-5 texel.
constexpr TexelLayout kRedLast = {kUnorm, {5, 6, 5}};

uint32_t largest_code(uint32_t bits) { return ~0U >> (32 - bits); }

float to_srgb(float linear) {
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}
float from_srgb(float code) { return code <= 0.04045F ? code / 12.92F : std::pow((code + 0.055F) / 1.055F, 2.4F); }

uint32_t encode(float value, Encoding encoding, uint32_t bits) {
    if (encoding == kFloat) {
        if (bits == 32) return std::bit_cast<uint32_t>(value);
        return bits == 16 ? Half(value).bits() : Half(std::abs(value)).bits() >> (kUnsignedHalfBits - bits);
    }
    const bool is_signed = encoding == kSnorm;
    const float held = std::isnan(value) ? 0 : std::clamp(value, is_signed ? -1.0F : 0.0F, 1.0F);
    const double steps = largest_code(is_signed ? bits - 1 : bits);
    return static_cast<uint32_t>(std::lround((encoding == kSrgb ? to_srgb(held) : held) * steps)) & largest_code(bits);
}

// Outputs are never signed.
float decode(uint32_t code, Encoding encoding, uint32_t bits) {
    if (encoding == kFloat) {
        if (bits == 32) return std::bit_cast<float>(code);
        return Half(Half::FromBits, static_cast<uint16_t>(bits == 16 ? code : code << (kUnsignedHalfBits - bits)));
    }
    const float share = static_cast<float>(code) / static_cast<float>(largest_code(bits));
    return encoding == kSrgb ? from_srgb(share) : share;
}

// The smallest exponent that holds the largest channel loses nothing of a value that came from this format.
uint32_t pack_shared_exponent(const Texel& values) {
    constexpr int kMantissaBits = 9;
    constexpr int kBias = 15;
    constexpr float kLargest = 65408;
    const auto held = [&](size_t channel) { return values[channel] > 0 ? std::min(values[channel], kLargest) : 0; };
    const int exponent = std::max(std::ilogb(std::max({held(0), held(1), held(2)})), -kBias - 1) + 1;
    auto word = static_cast<uint32_t>(exponent + kBias);
    for (const size_t channel : {2, 1, 0}) {
        word = word << kMantissaBits | static_cast<uint32_t>(std::ldexp(held(channel), kMantissaBits - exponent));
    }
    return word;
}

// Calls visit(channel, encoding, bits, first bit) for each channel.
template <typename Visit>
void for_each_channel(const TexelLayout& layout, const Visit& visit) {
    uint32_t first_bit = 0;
    for (size_t place = 0; place < layout.bits.size() && layout.bits[place] != 0; ++place) {
        const Encoding encoding = layout.encoding == kSrgb && place == kAlpha ? kUnorm : layout.encoding;
        visit(layout == kRedLast ? 2 - place : place, encoding, layout.bits[place], first_bit);
        first_bit += layout.bits[place];
    }
}

}  // namespace

bool TexelLayout::fits_halves() const { return bits[0] < 16 || (bits[0] == 16 && encoding == kFloat); }

size_t TexelLayout::texel_bytes() const { return static_cast<size_t>(bits[0] + bits[1] + bits[2] + bits[3]) / 8; }

std::optional<TexelLayout> find_texel_layout(std::string_view format) {
    for (const NamedLayout& named : kLayouts) {
        if (!format.empty() && std::ranges::count(named.names, format) != 0) return named.layout;
    }
    return std::nullopt;
}

void pack_texel(const Texel& values, const TexelLayout& layout, std::byte* texel) {
    std::array<uint32_t, 4> words{};
    if (layout.encoding == kSharedExponent) {
        words[0] = pack_shared_exponent(values);
    } else {
        for_each_channel(layout, [&](size_t channel, Encoding encoding, uint32_t bits, uint32_t first_bit) {
            words[first_bit / 32] |= encode(values[channel], encoding, bits) << first_bit % 32;
        });
    }
    std::memcpy(texel, words.data(), layout.texel_bytes());
}

Texel unpack_texel(const std::byte* texel, const TexelLayout& layout) {
    std::array<uint32_t, 4> words{};
    std::memcpy(words.data(), texel, layout.texel_bytes());
    Texel values = {0, 0, 0, 1};
    for_each_channel(layout, [&](size_t channel, Encoding encoding, uint32_t bits, uint32_t first_bit) {
        values[channel] = decode(words[first_bit / 32] >> first_bit % 32 & largest_code(bits), encoding, bits);
    });
    return values;
}

}  // namespace vernier::tools
