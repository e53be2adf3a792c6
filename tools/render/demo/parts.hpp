// The parts of the demo scene. The square is centred on the origin; its houses stand towards -z.
// The numbers in their sources are measurements in metres and radians, chosen by eye.
#pragma once

#include "render/demo/finishes.hpp"
#include "render/demo/shapes.hpp"

namespace vernier::tools::render {

inline constexpr float kSquareRadius = 15;
inline constexpr float kTrackRadius = 3.5F;
inline constexpr glm::vec3 kOrreryCentre{0, 3.15F, 0};

Assembly make_houses();
// Paving, track, lamps, bunting, trees and signs.
Assembly make_square();

void add_orrery(Scene& scene);
void add_train(Scene& scene);
void add_ferris_wheel(Scene& scene);

// The train's smoke and the orrery's sparks.
std::vector<Particle> demo_particles(float time);

}  // namespace vernier::tools::render
