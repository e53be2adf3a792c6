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

// Takes (u, v, depth, 1) in one frame to the same surface in an earlier one. The default is a still camera. It has
// double precision: far from the world's origin, the two views' large translations must cancel exactly.
class CameraMove {
public:
    CameraMove() = default;
    CameraMove(const Camera& current, const Camera& previous, vnr_y_axis y_axis);

    // This move, and from there further back.
    [[nodiscard]] CameraMove then(const CameraMove& earlier) const;
    // Whether no point of the picture moves by more than a thousandth of a pixel.
    [[nodiscard]] bool is_negligible(vnr_size display_size) const;
    [[nodiscard]] Reprojection reprojection() const;

private:
    std::array<std::array<double, 4>, 4> rows_{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
};

}  // namespace vernier
