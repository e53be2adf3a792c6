// Meshes to build a scene from. Texture coordinates are in metres unless a shape says otherwise.
#pragma once

#include <string>
#include <vector>

#include "render/scene.hpp"

namespace vernier::tools::render {

inline constexpr float kTurn = 6.2831853F;  // Radians.

glm::mat4 at(float x, float y, float z);
glm::mat4 at(glm::vec3 position);
glm::mat4 about_x(float angle);
glm::mat4 about_y(float angle);
glm::mat4 about_z(float angle);

// Convex and flat, in the plane z = 0, facing +z if the corners run anticlockwise.
Mesh polygon(const std::vector<glm::vec2>& corners);
// Centred, facing +z.
Mesh rectangle(float width, float height);
// A rectangle that shows its texture exactly once.
Mesh card(float width, float height);
// Centred.
Mesh box(float width, float height, float depth);
// Revolves a profile of (radius, height) points about y, with a crease at each point; the outside is on the right when
// walking along it. u runs from 0 to `repeats` round the axis, and v from 0 to 1 along each stretch of the profile.
Mesh lathe(const std::vector<glm::vec2>& profile, uint32_t segments, float repeats = 1);
// A hoop about y with a rectangular section.
Mesh hoop(float radius, float width, float height, uint32_t segments, float repeats = 1);
Mesh sphere(float radius, uint32_t segments);
// Without end caps.
Mesh rod(glm::vec3 from, glm::vec3 to, float radius, uint32_t sides = 4);
// One line of ASCII, centred, facing +z. `height` is that of a capital.
Mesh text(std::string line, float height);

}  // namespace vernier::tools::render
