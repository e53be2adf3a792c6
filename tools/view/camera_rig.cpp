#include "view/camera_rig.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "render/shot.hpp"

namespace vernier::tools::view {
namespace {

constexpr glm::vec3 kUp = {0, 1, 0};
// Short of straight up, where a view has no right or left.
constexpr float kSteepestRadians = 1.5F;
constexpr float kDistancePerNotch = 0.88F;
// In radii of the subject.
constexpr float kNearestDistance = 0.1F;
constexpr float kFarthestDistance = 50;
constexpr float kFlightPerSecond = 1;

// Rightwards and downwards.
glm::vec3 turned(glm::vec3 forwards, glm::vec2 radians) {
    const float azimuth = std::atan2(forwards.x, forwards.z) - radians.x;
    const float elevation =
        std::clamp(std::asin(std::clamp(forwards.y, -1.0F, 1.0F)) - radians.y, -kSteepestRadians, kSteepestRadians);
    return render::direction(azimuth, elevation);
}

}  // namespace

render::Camera CameraRig::camera(float time, float aspect) const {
    if (free_) return *free_;
    // The demo scene is built to be seen from the front, so the tour swings to and fro.
    constexpr float kSwingSeconds = 8;
    return render::Shot().camera(scene_, aspect, kSwingSeconds * std::sin(time / kSwingSeconds));
}

void CameraRig::steer(const Steering& steering, float time, float aspect) {
    render::Camera moved = camera(time, aspect);
    const float radius = scene_.subject.radius;
    const float distance =
        std::clamp(glm::distance(moved.position, moved.target) * std::pow(kDistancePerNotch, steering.dolly),
                   kNearestDistance * radius, kFarthestDistance * radius);

    glm::vec3 forwards = turned(glm::normalize(moved.target - moved.position), steering.orbit);
    moved.position = moved.target - distance * forwards;
    forwards = turned(forwards, steering.look);
    const glm::mat3 axes(glm::normalize(glm::cross(forwards, kUp)), kUp, forwards);
    moved.position += axes * steering.fly * (kFlightPerSecond * radius);
    moved.target = moved.position + distance * forwards;
    free_ = moved;
}

}  // namespace vernier::tools::view
