// Sizes and rectangles.
#pragma once

#include "core/shader_types.hpp"
#include "vernier/vernier.h"

constexpr bool operator==(vnr_size a, vnr_size b) { return a.width == b.width && a.height == b.height; }
constexpr bool operator==(vnr_offset a, vnr_offset b) { return a.x == b.x && a.y == b.y; }

namespace vernier {

constexpr bool fits(vnr_size inner, vnr_size outer) {
    return inner.width <= outer.width && inner.height <= outer.height;
}

constexpr vnr_size or_default(vnr_size size, vnr_size fallback) { return size == vnr_size{} ? fallback : size; }

// How many tiles cover `size`.
constexpr vnr_size tile_count(vnr_size size, vnr_size tile) {
    return {(size.width + tile.width - 1) / tile.width, (size.height + tile.height - 1) / tile.height};
}

// Texels inside a rectangle's edge from which a bilinear fetch or a gather touches nothing outside it: one step of a
// texture unit's 8-bit fraction past the centre, since a NaN in the padding can spoil a fetch even at weight zero.
inline constexpr float kFetchInset = 0.5F + 1.0F / 256.0F;

// How far clockwise an image holds the picture turned. That is a mirroring, and for a quarter a swap of the axes after
// it.
struct Rotation {
    bool quarter = false;
    bool half = false;

    bool operator==(const Rotation&) const = default;

    // -1 on each axis of the upright picture that is mirrored.
    [[nodiscard]] constexpr vec2 signs() const { return {half ? -1.0F : 1.0F, half != quarter ? -1.0F : 1.0F}; }
    [[nodiscard]] constexpr vnr_size swap(vnr_size size) const {
        return quarter ? vnr_size{size.height, size.width} : size;
    }
    [[nodiscard]] constexpr vnr_offset swap(vnr_offset offset) const {
        return quarter ? vnr_offset{offset.y, offset.x} : offset;
    }
};

// The rectangle in use within an image, in texels.
struct Region {
    vnr_offset offset{};
    vnr_size size{};  // of the upright picture
    vnr_size image_size{};
    Rotation rotation{};

    // What it covers of the image.
    [[nodiscard]] constexpr vnr_size stored_size() const { return rotation.swap(size); }

    // image uv = rectangle uv * xy + zw. After a quarter turn, that has its axes yet to be swapped.
    [[nodiscard]] constexpr vec4 uv_transform() const {
        const vec2 whole = to_vec2(rotation.swap(image_size));
        const vec2 mirrored = (splat(1.0F) - rotation.signs()) * splat(0.5F);
        return join(rotation.signs() * to_vec2(size) / whole,
                    (to_vec2(rotation.swap(offset)) + mirrored * to_vec2(size)) / whole);
    }

    // The least (xy) and greatest (zw) image uv that lie kFetchInset inside an unrotated rectangle.
    [[nodiscard]] constexpr vec4 uv_bounds() const {
        // One texel has no inside. At the image's edge, a uv of 0 at least clamps both taps to it.
        const auto bounds = [](uint32_t start, uint32_t length, uint32_t whole) {
            const float inset = length > 1 ? kFetchInset : 0.5F;
            const vec2 texels{static_cast<float>(start) + inset, static_cast<float>(start + length) - inset};
            return start == 0 && length == 1 ? vec2{} : texels / splat(static_cast<float>(whole));
        };
        const vec2 x = bounds(offset.x, size.width, image_size.width);
        const vec2 y = bounds(offset.y, size.height, image_size.height);
        return {x.x, y.x, x.y, y.y};
    }
};

}  // namespace vernier
