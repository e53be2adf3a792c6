// The demo scene's materials, and a way to gather parts into one object per material.
#pragma once

#include <map>

#include "render/scene.hpp"

namespace vernier::tools::render {

// Each is tinted part by part. Large surfaces come last, so that what hides them is drawn first.
enum class Finish : uint8_t {
    kLight,
    kPaint,
    kGloss,
    kMetal,
    kGraduatedMetal,
    kCloth,
    kStripedCloth,
    kLeaves,
    kPlaster,
    kBrick,
    kRoofTiles,
    kPaving
};

// Gives an empty scene its textures, and a material for each finish.
void add_finishes(Scene& scene);

// Parts that move as one.
class Assembly {
public:
    void add(Finish finish, glm::vec3 tint, const Mesh& part, const glm::mat4& placement = glm::mat4(1));
    void add(const Assembly& parts, const glm::mat4& placement);
    void place_in(Scene& scene, const Motion& motion = {}) const;

private:
    std::map<Finish, Mesh> meshes_;
};

namespace tint {
inline constexpr glm::vec3 kWhite{0.85F, 0.82F, 0.76F};
inline constexpr glm::vec3 kStone{0.5F, 0.45F, 0.39F};
inline constexpr glm::vec3 kIron{0.018F, 0.024F, 0.028F};
inline constexpr glm::vec3 kWood{0.16F, 0.075F, 0.035F};
inline constexpr glm::vec3 kBrass{0.95F, 0.62F, 0.22F};
inline constexpr glm::vec3 kRed{0.62F, 0.03F, 0.025F};
inline constexpr glm::vec3 kYellow{0.9F, 0.58F, 0.05F};
inline constexpr glm::vec3 kTeal{0.015F, 0.26F, 0.27F};
inline constexpr glm::vec3 kNavy{0.012F, 0.035F, 0.12F};
inline constexpr glm::vec3 kLamplight{1.0F, 0.56F, 0.2F};
}  // namespace tint

}  // namespace vernier::tools::render
