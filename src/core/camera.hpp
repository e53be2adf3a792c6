// From two frames' matrices to the reprojection that shaders use.
#pragma once

#include <array>

#include "core/frame.hpp"
#include "vernier/vernier.h"

namespace vernier {

struct Camera {
    std::array<float, 16> view{};  // column-major
    std::array<float, 16> projection{};

    bool operator==(const Camera&) const = default;
};

// `prefix` goes before the fields' names in a message.
vnr_result check_camera(const Camera& camera, vnr_depth depth, const char* prefix);

// Works in double precision: far from the world's origin, the two views' large translations must cancel exactly.
Reprojection reproject(const Camera& current, const Camera& previous, vnr_y_axis y_axis);

}  // namespace vernier
