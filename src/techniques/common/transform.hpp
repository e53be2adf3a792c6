// Scales and shifts of 2D coordinates, which planners chain so that a shader needs one multiply-add per axis.
#pragma once

#include "core/frame.hpp"

namespace vernier {

// position * scale + offset
struct Transform {
    vec2 scale, offset;

    // From a rectangle's uv to its image's.
    static constexpr Transform of(const Region& region) {
        const vec4 both = region.uv_transform();
        return {{both.x, both.y}, {both.z, both.w}};
    }

    // From texels, counted so that 0 lies `origin` texels into the image, to uv.
    static constexpr Transform to_uv(vec2 size, vec2 origin) { return {splat(1.0F) / size, origin / size}; }

    [[nodiscard]] constexpr Transform then(const Transform& next) const {
        return {scale * next.scale, offset * next.scale + next.offset};
    }
    [[nodiscard]] constexpr Transform inverse() const { return {splat(1.0F) / scale, splat(0.0F) - offset / scale}; }
    [[nodiscard]] constexpr vec4 packed() const { return join(scale, offset); }
};

// The same reprojection, for coordinates that `to_uv` turns into uv. A still camera stays exactly still.
constexpr Reprojection reprojection_within(const Reprojection& rows, const Transform& to_uv) {
    const auto from_inner = [&](vec4 row) {
        return vec4{row.x * to_uv.scale.x, row.y * to_uv.scale.y, row.z,
                    row.x * to_uv.offset.x + row.y * to_uv.offset.y + row.w};
    };
    const vec4 w = from_inner(rows.row_w);
    const auto to_inner = [&](vec4 row, float scale, float offset) {
        return vec4{(row.x - offset * w.x) / scale, (row.y - offset * w.y) / scale, (row.z - offset * w.z) / scale,
                    (row.w - offset * w.w) / scale};
    };
    return {to_inner(from_inner(rows.row_x), to_uv.scale.x, to_uv.offset.x),
            to_inner(from_inner(rows.row_y), to_uv.scale.y, to_uv.offset.y), w};
}

}  // namespace vernier
