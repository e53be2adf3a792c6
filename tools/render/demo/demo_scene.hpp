#pragma once

#include "render/scene.hpp"

namespace vernier::tools::render {

// A town square during a fair, made of what upscalers find hard: wires, railings, leaves, small text, fine textures,
// bright lights, things that turn or drive past, smoke and sparks.
Scene make_demo_scene();

}  // namespace vernier::tools::render
