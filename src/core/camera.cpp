#include "core/camera.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/jitter.hpp"

namespace vernier {
namespace {

using Row = std::array<double, 4>;
using Matrix = std::array<Row, 4>;

constexpr float element(const std::array<float, 16>& matrix, size_t row, size_t column) {
    return matrix[4 * column + row];
}

Matrix widen(const std::array<float, 16>& matrix) {
    Matrix wide{};
    for (size_t row = 0; row < 4; ++row) {
        for (size_t column = 0; column < 4; ++column) {
            wide[row][column] = element(matrix, row, column);
        }
    }
    return wide;
}

void add_multiple(Row& sum, const Row& row, double factor) {
    for (size_t column = 0; column < 4; ++column) {
        sum[column] += factor * row[column];
    }
}

Matrix operator*(const Matrix& left, const Matrix& right) {
    Matrix product{};
    for (size_t row = 0; row < 4; ++row) {
        for (size_t term = 0; term < 4; ++term) {
            add_multiple(product[row], right[term], left[row][term]);
        }
    }
    return product;
}

// Gauss-Jordan elimination with partial pivoting.
std::optional<Matrix> invert(Matrix matrix) {
    Matrix inverse{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    for (size_t column = 0; column < 4; ++column) {
        size_t pivot = column;
        for (size_t row = column + 1; row < 4; ++row) {
            pivot = std::abs(matrix[row][column]) > std::abs(matrix[pivot][column]) ? row : pivot;
        }
        std::swap(matrix[column], matrix[pivot]);
        std::swap(inverse[column], inverse[pivot]);
        const double divisor = matrix[column][column];
        if (divisor == 0.0) {
            return std::nullopt;
        }
        for (size_t index = 0; index < 4; ++index) {
            matrix[column][index] /= divisor;
            inverse[column][index] /= divisor;
        }
        for (size_t row = 0; row < 4; ++row) {
            if (row != column) {
                const double factor = -matrix[row][column];
                add_multiple(matrix[row], matrix[column], factor);
                add_multiple(inverse[row], inverse[column], factor);
            }
        }
    }
    return inverse;
}

vnr_result check_matrix(const std::array<float, 16>& matrix, const char* prefix, const char* name) {
    if (!std::all_of(matrix.begin(), matrix.end(), [](float value) { return std::isfinite(value); })) {
        return fail(VNR_ERROR_MATRIX, "%s%s holds a number that is not finite.", prefix, name);
    }
    if (!invert(widen(matrix))) {
        return fail(VNR_ERROR_MATRIX,
                    "%s%s is unset or cannot be inverted; it is needed unless options.motion is VNR_MOTION_IMAGE.",
                    prefix, name);
    }
    return VNR_OK;
}

// A perspective projection gives depth = at_infinity + slope / distance, so it shows its own convention. Orthographic
// and oblique ones do not.
vnr_result check_depth(const std::array<float, 16>& projection, vnr_depth depth, const char* prefix) {
    const bool plain_perspective = element(projection, 2, 0) == 0 && element(projection, 2, 1) == 0 &&
                                   element(projection, 3, 2) != 0 && element(projection, 3, 3) == 0;
    if (!plain_perspective) {
        return VNR_OK;
    }
    const bool reversed = element(projection, 2, 3) > 0;
    if (reversed != (depth == VNR_DEPTH_REVERSED || depth == VNR_DEPTH_REVERSED_INFINITE)) {
        return fail(VNR_ERROR_DEPTH,
                    "%sprojection gives %s depth, so conventions.depth must be %s or its _INFINITE form.", prefix,
                    reversed ? "reversed" : "standard", reversed ? "VNR_DEPTH_REVERSED" : "VNR_DEPTH_STANDARD");
    }
    constexpr float kTolerance = 1e-5F;  // engines pull infinity in by a few float steps
    const float at_infinity = element(projection, 2, 2) / element(projection, 3, 2);
    const bool has_far_plane = at_infinity < -kTolerance || at_infinity > 1.0F + kTolerance;
    if (has_far_plane && (depth == VNR_DEPTH_STANDARD_INFINITE || depth == VNR_DEPTH_REVERSED_INFINITE)) {
        return fail(VNR_ERROR_DEPTH, "%sprojection has a far plane, but conventions.depth says it is infinite.",
                    prefix);
    }
    return VNR_OK;
}

// A perspective projection copies z or -z to w. Transposed, it has that 1 in the place of its depth's slope.
bool is_transposed_perspective(const std::array<float, 16>& projection) {
    constexpr float kSlopeTolerance = 1e-3F;
    return element(projection, 3, 3) == 0 && std::abs(element(projection, 2, 3)) == 1 &&
           element(projection, 3, 0) == 0 && element(projection, 3, 1) == 0 &&
           std::abs(std::abs(element(projection, 3, 2)) - 1) > kSlopeTolerance;
}

vec4 narrow(const Row& row) {
    return {static_cast<float>(row[0]), static_cast<float>(row[1]), static_cast<float>(row[2]),
            static_cast<float>(row[3])};
}

}  // namespace

vnr_result check_camera(const Camera& camera, vnr_depth depth, const char* prefix) {
    VNR_TRY(check_matrix(camera.view, prefix, "view"));
    VNR_TRY(check_matrix(camera.projection, prefix, "projection"));
    constexpr float kRoundingError = 1e-4F;
    for (size_t column = 0; column < 3; ++column) {
        if (std::abs(element(camera.view, 3, column)) > kRoundingError) {
            return fail(VNR_ERROR_MATRIX, "%sview looks transposed: its translation belongs in elements 12 to 14.",
                        prefix);
        }
    }
    if (is_transposed_perspective(camera.projection)) {
        return fail(VNR_ERROR_MATRIX, "%sprojection looks transposed: its 1 or -1 belongs in element 11, not 14.",
                    prefix);
    }
    return check_depth(camera.projection, depth, prefix);
}

CameraMove::CameraMove(const Camera& current, const Camera& previous, vnr_y_axis y_axis) {
    const std::optional<Matrix> view_to_world = invert(widen(current.view));
    const std::optional<Matrix> clip_to_view = invert(widen(current.projection));
    if (current == previous || !view_to_world || !clip_to_view) {
        return;
    }
    const double y = uv_per_ndc_y(y_axis);
    const Matrix clip_to_uv{{{0.5, 0, 0, 0.5}, {0, y, 0, 0.5}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    const Matrix uv_to_clip{{{2, 0, 0, -1}, {0, 1 / y, 0, -0.5 / y}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    const Matrix view_to_previous_view = widen(previous.view) * *view_to_world;
    rows_ = clip_to_uv * widen(previous.projection) * view_to_previous_view * *clip_to_view * uv_to_clip;
}

CameraMove CameraMove::then(const CameraMove& earlier) const {
    CameraMove both;
    both.rows_ = earlier.rows_ * rows_;
    return both;
}

// So small a move is all but linear, and is greatest at a corner of the view volume.
bool CameraMove::is_negligible(vnr_size display_size) const {
    constexpr double kNegligiblePixels = 1e-3;
    for (uint32_t corner = 0; corner < 8; ++corner) {
        const Row point{(corner & 1U) != 0 ? 1.0 : 0.0, (corner & 2U) != 0 ? 1.0 : 0.0, (corner & 4U) != 0 ? 1.0 : 0.0,
                        1.0};
        const auto moved = [&](size_t row) {
            return std::inner_product(point.begin(), point.end(), rows_[row].begin(), 0.0);
        };
        const double w = moved(3);
        const double pixels =
            std::hypot((moved(0) - point[0] * w) * display_size.width, (moved(1) - point[1] * w) * display_size.height);
        if (!(pixels < kNegligiblePixels * w)) {
            return false;
        }
    }
    return true;
}

Reprojection CameraMove::reprojection() const { return {narrow(rows_[0]), narrow(rows_[1]), narrow(rows_[3])}; }

}  // namespace vernier
