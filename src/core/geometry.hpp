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

// The rectangle in use within an image, in texels.
struct Region {
    vnr_offset offset{};
    vnr_size size{};
    vnr_size image_size{};

    // image uv = rectangle uv * xy + zw.
    [[nodiscard]] constexpr vec4 uv_transform() const {
        return join(to_vec2(size) / to_vec2(image_size), to_vec2(offset) / to_vec2(image_size));
    }

    // The least (xy) and greatest (zw) image uv that lie kFetchInset inside the rectangle.
    [[nodiscard]] constexpr vec4 uv_bounds() const {
        const vec2 inset{size.width > 1 ? kFetchInset : 0.5F, size.height > 1 ? kFetchInset : 0.5F};
        return join((to_vec2(offset) + inset) / to_vec2(image_size),
                    (to_vec2(offset) + to_vec2(size) - inset) / to_vec2(image_size));
    }
};

}  // namespace vernier
