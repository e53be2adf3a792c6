// What the renderer draws, as plain data. y is up, lengths are metres, times are seconds and colours are linear.
#pragma once

#include <cstdint>
#include <functional>
#include <glm/mat4x4.hpp>
#include <optional>
#include <vector>

#include "sequence/image.hpp"

namespace vernier::tools::render {

struct Vertex {
    glm::vec3 position{0};
    glm::vec3 normal{0};
    glm::vec2 uv{0};
    glm::vec4 color{1};  // Multiplies the base colour.
};

// Triangles, anticlockwise seen from the front.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;

    // The transform may scale unevenly or mirror.
    void append(const Mesh& part, const glm::mat4& transform = glm::mat4(1), glm::vec3 tint = glm::vec3(1));
};

enum class Wrap { kRepeat, kClamp, kMirror };

using Texels = Image<uint8_t, 4>;  // sRGB, with linear alpha.

struct Texture {
    Texels texels;
    Wrap wrap_u = Wrap::kRepeat;
    Wrap wrap_v = Wrap::kRepeat;
    bool magnify_nearest = false;
};

struct Material {
    glm::vec4 base_color{1};
    glm::vec3 emissive{0};
    std::optional<size_t> base_color_texture;  // Indices into Scene::textures.
    std::optional<size_t> emissive_texture;
    float roughness = 1;
    float metallic = 0;
    float alpha_cutoff = 0;  // Where alpha is lower, nothing is drawn.
    bool double_sided = false;
    bool unlit = false;  // The base colour is the radiance, and may be far above 1.
};

// A rigid transform at each time.
using Motion = std::function<glm::mat4(float time)>;

struct Object {
    Mesh mesh;
    size_t material = 0;
    Motion motion;  // Empty for an object at rest.
};

// A soft disc that faces the camera. It writes the reactive mask, and neither depth nor motion.
struct Particle {
    glm::vec3 position{0};
    float radius = 0;
    glm::vec3 radiance{0};  // Added at the centre,
    float opacity = 0;      // where it also hides this much of what lies behind.
};

struct Sphere {
    glm::vec3 centre{0};
    float radius = 1;
};

// A point light without shadows.
struct Lamp {
    glm::vec3 position{0};
    glm::vec3 intensity{0};
};

struct Scene {
    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Object> objects;  // Drawn in this order.
    std::function<std::vector<Particle>(float time)> particles;
    Lamp lamp;
    Sphere shadowed;    // Shadows fall only in here.
    Sphere subject;     // What the camera circles and keeps in view,
    float tilt = 0.3F;  // from this many radians above the horizon.
    float haze = 0;     // Optical depth per metre.
};

struct Lighting {
    glm::vec3 to_sun{0, 1, 0};
    glm::vec3 sunlight{1};  // The radiance of a white surface that faces the sun.
    glm::vec3 zenith{0};
    glm::vec3 horizon{0};
};

struct Camera {
    glm::vec3 position{0, 0, 1};
    glm::vec3 target{0};
    float vertical_fov = 0.8F;  // Radians.
    float aspect = 1;
    float near_plane = 0.1F;

    [[nodiscard]] glm::mat4 view() const;
    // Reversed depth with no far plane; clip-space y points up.
    [[nodiscard]] glm::mat4 projection() const;
};

}  // namespace vernier::tools::render
