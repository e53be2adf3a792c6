#include "render/demo/demo_scene.hpp"

#include "render/demo/parts.hpp"

namespace vernier::tools::render {

Scene make_demo_scene() {
    Scene scene{.particles = demo_particles,
                .lamp = {kOrreryCentre, tint::kLamplight * 7.0F},
                .shadowed = {{0, 3, -3}, 21},
                .subject = {kOrreryCentre, 4.5F},
                .tilt = -0.04F,
                .haze = 0.0003F};
    add_finishes(scene);
    add_orrery(scene);
    add_train(scene);
    Assembly town = make_square();
    town.add(make_houses(), glm::mat4(1));
    town.place_in(scene);
    add_ferris_wheel(scene);
    return scene;
}

}  // namespace vernier::tools::render
