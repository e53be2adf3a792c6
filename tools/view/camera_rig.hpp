// The camera: on a tour round the scene's subject until the user takes it.
#pragma once

#include <optional>

#include "render/scene.hpp"

namespace vernier::tools::view {

// One frame's input.
struct Steering {
    glm::vec2 orbit{0};  // Radians, as the mouse moves: right and down.
    glm::vec2 look{0};
    float dolly = 0;   // Notches of the wheel, towards the target.
    glm::vec3 fly{0};  // Seconds of flight: right, up and forwards.

    bool operator==(const Steering&) const = default;
};

class CameraRig {
public:
    explicit CameraRig(const render::Scene& scene) : scene_(scene) {}

    // `time` is the scene's.
    [[nodiscard]] render::Camera camera(float time, float aspect) const;
    [[nodiscard]] bool touring() const { return !free_; }

    void steer(const Steering& steering, float time, float aspect);
    void resume_tour() { free_.reset(); }

private:
    const render::Scene& scene_;
    std::optional<render::Camera> free_;
};

}  // namespace vernier::tools::view
