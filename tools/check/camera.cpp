#include "check/camera.hpp"

#include <cmath>
#include <glm/matrix.hpp>

namespace vernier::tools::checker {
namespace {

// The column whose x and y shift the whole picture: a perspective multiplies it by z.
int shifting_column(const glm::dmat4& projection) { return projection[3][3] == 0 ? 2 : 3; }

}  // namespace
namespace {

glm::dmat4 to_glm(const Matrix& values, bool transposed) {
    glm::dmat4 matrix(1);
    for (int index = 0; index < 16; ++index) matrix[index / 4][index % 4] = values[index];
    return transposed ? glm::transpose(matrix) : matrix;
}

bool is_zero(float x, float y, float z) { return std::abs(x) + std::abs(y) + std::abs(z) < 1e-5F; }

}  // namespace

// A view's last row is 0 0 0 1, and its last column holds the translation.
bool is_view_transposed(const Matrix& view) {
    return !is_zero(view[3], view[7], view[11]) && is_zero(view[12], view[13], view[14]);
}

Camera camera_of(const FrameParameters& parameters) {
    return {to_glm(parameters.view, is_view_transposed(parameters.view)),
            to_glm(parameters.projection, is_projection_transposed(parameters.projection))};
}

void centre_projection(Camera& camera) {
    glm::dvec4& shift = camera.projection[shifting_column(camera.projection)];
    shift.x = shift.y = 0;
}

bool projections_hold_jitter(const Sequence& sequence) {
    constexpr double kRoundingError = 0.01;  // Pixels.
    bool jittered = false;
    for (const Frame& frame : sequence.frames) {
        const glm::dmat4 projection = camera_of(frame.parameters).projection;
        const Size size = frame.parameters.render_size;
        const glm::dvec2 shift =
            glm::dvec2(projection[shifting_column(projection)]) * glm::dvec2(size.width, size.height) / 2.0;
        const glm::dvec2 jitter = jitter_of(frame.parameters);
        if (!(glm::distance(glm::abs(shift), glm::abs(jitter)) < kRoundingError)) return false;
        jittered = jittered || glm::length(shift) > kRoundingError;
    }
    return jittered;
}

double distance_at(const glm::dmat4& projection, double depth) {
    return std::abs((projection[3][2] - depth * projection[3][3]) / (depth * projection[2][3] - projection[2][2]));
}

bool reverses_depth(const glm::dmat4& projection) { return distance_at(projection, 1) < distance_at(projection, 0); }

Reprojection::Reprojection(const Camera& current, const Camera& previous, Size size)
    : to_previous_(previous.projection * previous.view * glm::inverse(current.view) * glm::inverse(current.projection)),
      pixels_per_clip_(0.5 * size.width, -0.5 * size.height) {}

glm::vec3 Reprojection::operator()(glm::vec2 position, float depth) const {
    const glm::dvec2 now = glm::dvec2(position) / pixels_per_clip_ + glm::dvec2(-1, 1);
    const glm::dvec4 before = to_previous_ * glm::dvec4(now, depth, 1);
    return {(glm::dvec2(before) / before.w - now) * pixels_per_clip_, before.z / before.w};
}

}  // namespace vernier::tools::checker
