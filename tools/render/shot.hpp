// How a scene is filmed: the camera's path and the light.
#pragma once

#include "render/scene.hpp"

namespace vernier::tools::render {

// A unit vector. The azimuth counts from +z towards +x.
glm::vec3 direction(float azimuth, float elevation);

// The camera circles the scene's subject. The defaults are a slow pan at golden hour.
struct Shot {
    float start_time = 0;        // Of the scene's own motion.
    float azimuth = 0.2F;        // Radians from +z towards +x.
    float extra_tilt = 0;        // Radians, on top of the scene's.
    float closeness = 1;         // At 1 the subject just fits; at 2 the camera is half as far.
    float vertical_fov = 0.76F;  // Radians.
    float orbit_speed = -0.08F;  // Radians per second.
    float dolly_speed = 0.02F;   // The largest share of the distance covered in a second.
    float sun_azimuth = -0.68F;
    float sun_elevation = 0.28F;
    float exposure = 1;

    // `time` counts from the start of the shot.
    [[nodiscard]] Camera camera(const Scene& scene, float aspect, float time) const;
    [[nodiscard]] Lighting lighting() const;
};

// Seed 0 gives the defaults. Others vary the viewpoint, the speed, the time of day and the exposure.
Shot make_shot(uint32_t seed);

}  // namespace vernier::tools::render
