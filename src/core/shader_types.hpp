// GLSL's vector types with their std140 alignment, for structs that C++ fills and shaders read.
#pragma once

#include <cstdint>

#include "vernier/vernier.h"

namespace vernier {

// NOLINTBEGIN(readability-identifier-naming)
struct alignas(8) vec2 {
    float x, y;
};

struct alignas(16) vec4 {
    float x, y, z, w;
};

struct alignas(8) ivec2 {
    int32_t x, y;
};

struct alignas(16) ivec4 {
    int32_t x, y, z, w;
};
// NOLINTEND(readability-identifier-naming)

constexpr vec2 operator+(vec2 a, vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr vec2 operator-(vec2 a, vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr vec2 operator*(vec2 a, vec2 b) { return {a.x * b.x, a.y * b.y}; }
constexpr vec2 operator/(vec2 a, vec2 b) { return {a.x / b.x, a.y / b.y}; }
constexpr vec2 splat(float value) { return {value, value}; }
constexpr vec4 join(vec2 xy, vec2 zw) { return {xy.x, xy.y, zw.x, zw.y}; }

constexpr vec2 to_vec2(vnr_size size) { return {static_cast<float>(size.width), static_cast<float>(size.height)}; }
constexpr vec2 to_vec2(vnr_offset offset) { return {static_cast<float>(offset.x), static_cast<float>(offset.y)}; }
constexpr ivec2 to_ivec2(vnr_size size) {
    return {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height)};
}
constexpr ivec2 to_ivec2(vnr_offset offset) { return {static_cast<int32_t>(offset.x), static_cast<int32_t>(offset.y)}; }

}  // namespace vernier
