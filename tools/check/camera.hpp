// What the matrices say of a pixel's last position.
#pragma once

#include <glm/mat4x4.hpp>

#include "sequence/sequence.hpp"

namespace vernier::tools::checker {

// In doubles, so that a camera far from the origin adds no error here.
struct Camera {
    glm::dmat4 view;
    glm::dmat4 projection;
};

inline glm::vec2 jitter_of(const FrameParameters& parameters) { return {parameters.jitter[0], parameters.jitter[1]}; }

bool is_view_transposed(const Matrix& view);

// With a transposed matrix put right, so that further mistakes can be found behind it.
Camera camera_of(const FrameParameters& parameters);

void centre_projection(Camera& camera);

// Whether the projection's centre moves by the declared jitter. Tracks alone would take that for jitter never drawn.
bool projections_hold_jitter(const Sequence& sequence);
inline constexpr const char* kPassPlainProjection = "Pass the projection from before the jitter is added.";

// Along the view's axis. Infinite for the far plane of a projection that has none.
double distance_at(const glm::dmat4& projection, double depth);

// Whether the projection gives nearer points the greater depth.
bool reverses_depth(const glm::dmat4& projection);

class Reprojection {
public:
    Reprojection(const Camera& current, const Camera& previous, Size size);

    // For a still point at an unjittered position: its motion in pixels as x and y, and its previous depth as z.
    [[nodiscard]] glm::vec3 operator()(glm::vec2 position, float depth) const;

private:
    glm::dmat4 to_previous_;
    glm::dvec2 pixels_per_clip_;
};

}  // namespace vernier::tools::checker
