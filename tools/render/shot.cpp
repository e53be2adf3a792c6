#include "render/shot.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "render/random.hpp"

namespace vernier::tools::render {

glm::vec3 direction(float azimuth, float elevation) {
    return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), std::cos(azimuth) * std::cos(elevation)};
}

Camera Shot::camera(const Scene& scene, float aspect, float time) const {
    // The dolly swings to and fro, so that a long shot neither leaves the subject nor enters it.
    constexpr float kDollyReach = 0.15F;
    const float dolly = 1 - kDollyReach * std::sin(time * dolly_speed / kDollyReach);
    const float narrower_half_fov = std::atan(std::tan(vertical_fov / 2) * std::min(aspect, 1.0F));
    const float distance = scene.subject.radius / std::sin(narrower_half_fov) / closeness * dolly;
    const glm::vec3 away = direction(azimuth + orbit_speed * time, scene.tilt + extra_tilt);
    return {.position = scene.subject.centre + distance * away,
            .target = scene.subject.centre,
            .vertical_fov = vertical_fov,
            .aspect = aspect,
            .near_plane = scene.subject.radius / 40};
}

Lighting Shot::lighting() const {
    const float noon = glm::smoothstep(0.25F, 0.9F, sun_elevation);
    const auto by_hour = [&](glm::vec3 evening, glm::vec3 day) { return glm::mix(evening, day, noon); };
    return {.to_sun = direction(sun_azimuth, sun_elevation),
            .sunlight = by_hour({2.3F, 1.2F, 0.52F}, {1.8F, 1.6F, 1.25F}),
            .zenith = by_hour({0.012F, 0.06F, 0.2F}, {0.07F, 0.2F, 0.55F}),
            .horizon = by_hour({1.3F, 0.55F, 0.3F}, {0.62F, 0.76F, 0.95F})};
}

Shot make_shot(uint32_t seed) {
    if (seed == 0) {
        return {};
    }
    Random random(seed);
    return {.start_time = random.between(0, 60),
            .azimuth = random.within(0.75F),
            .extra_tilt = random.between(-0.04F, 0.4F),
            .closeness = random.between(1, 1.45F),
            .vertical_fov = random.between(0.75F, 1.05F),
            .orbit_speed = random.within(0.6F) * random.between(0, 1),
            .dolly_speed = random.within(0.2F) * random.between(0, 1),
            .sun_azimuth = random.within(1.4F),
            .sun_elevation = random.between(0.15F, 0.95F),
            .exposure = random.between(0.6F, 1.5F)};
}

}  // namespace vernier::tools::render
