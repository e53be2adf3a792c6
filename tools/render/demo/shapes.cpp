#include "render/demo/shapes.hpp"

#include <stb/stb_easy_font.h>

#include <array>
#include <glm/ext/matrix_transform.hpp>

namespace vernier::tools::render {
namespace {

struct ProfilePoint {
    glm::vec2 position;
    glm::vec2 normal;
};

void add_band(Mesh& mesh, const ProfilePoint& from, const ProfilePoint& to, uint32_t segments, float repeats) {
    const auto first = static_cast<uint32_t>(mesh.vertices.size());
    for (uint32_t i = 0; i <= segments; ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(segments);
        const auto revolve = [angle = share * kTurn](glm::vec2 p) {
            return glm::vec3(p.x * std::sin(angle), p.y, p.x * std::cos(angle));
        };
        mesh.vertices.push_back({revolve(from.position), revolve(from.normal), {share * repeats, 0}});
        mesh.vertices.push_back({revolve(to.position), revolve(to.normal), {share * repeats, 1}});
    }
    for (uint32_t v = first; v < first + 2 * segments; v += 2) {
        mesh.indices.insert(mesh.indices.end(), {v, v + 2, v + 3, v, v + 3, v + 1});
    }
}

}  // namespace

glm::mat4 at(float x, float y, float z) { return at({x, y, z}); }
glm::mat4 at(glm::vec3 position) { return glm::translate(glm::mat4(1), position); }
glm::mat4 about_x(float angle) { return glm::rotate(glm::mat4(1), angle, {1, 0, 0}); }
glm::mat4 about_y(float angle) { return glm::rotate(glm::mat4(1), angle, {0, 1, 0}); }
glm::mat4 about_z(float angle) { return glm::rotate(glm::mat4(1), angle, {0, 0, 1}); }

Mesh polygon(const std::vector<glm::vec2>& corners) {
    Mesh mesh;
    for (const glm::vec2 corner : corners) {
        mesh.vertices.push_back({{corner, 0}, {0, 0, 1}, {corner.x, -corner.y}});
    }
    for (uint32_t i = 2; i < corners.size(); ++i) {
        mesh.indices.insert(mesh.indices.end(), {0, i - 1, i});
    }
    return mesh;
}

Mesh rectangle(float width, float height) {
    const float x = width / 2;
    const float y = height / 2;
    return polygon({{-x, -y}, {x, -y}, {x, y}, {-x, y}});
}

Mesh card(float width, float height) {
    Mesh mesh = rectangle(width, height);
    for (Vertex& vertex : mesh.vertices) {
        vertex.uv = vertex.uv / glm::vec2(width, height) + 0.5F;
    }
    return mesh;
}

Mesh box(float width, float height, float depth) {
    Mesh mesh;
    for (const float side : {0.0F, kTurn / 2}) {
        mesh.append(rectangle(width, height), about_y(side) * at(0, 0, depth / 2));
        mesh.append(rectangle(depth, height), about_y(side + kTurn / 4) * at(0, 0, width / 2));
        mesh.append(rectangle(width, depth), about_x(side + kTurn / 4) * at(0, 0, height / 2));
    }
    return mesh;
}

Mesh lathe(const std::vector<glm::vec2>& profile, uint32_t segments, float repeats) {
    Mesh mesh;
    for (size_t i = 1; i < profile.size(); ++i) {
        const glm::vec2 along = glm::normalize(profile[i] - profile[i - 1]);
        const glm::vec2 normal(along.y, -along.x);
        add_band(mesh, {profile[i - 1], normal}, {profile[i], normal}, segments, repeats);
    }
    return mesh;
}

Mesh hoop(float radius, float width, float height, uint32_t segments, float repeats) {
    const float inner = radius - width / 2;
    const float outer = radius + width / 2;
    const float y = height / 2;
    return lathe({{inner, -y}, {outer, -y}, {outer, y}, {inner, y}, {inner, -y}}, segments, repeats);
}

Mesh sphere(float radius, uint32_t segments) {
    const auto point = [&](uint32_t ring) {
        const float angle = kTurn * static_cast<float>(ring) / static_cast<float>(segments);
        const glm::vec2 normal(std::sin(angle), -std::cos(angle));
        return ProfilePoint{radius * normal, normal};
    };
    Mesh mesh;
    for (uint32_t ring = 0; ring < segments / 2; ++ring) {
        add_band(mesh, point(ring), point(ring + 1), segments, 1);
    }
    return mesh;
}

Mesh rod(glm::vec3 from, glm::vec3 to, float radius, uint32_t sides) {
    const glm::vec3 y = glm::normalize(to - from);
    const glm::vec3 x = glm::normalize(glm::cross(y, std::abs(y.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)));
    Mesh mesh;
    mesh.append(lathe({{radius, 0}, {radius, glm::distance(from, to)}}, sides),
                at(from) * glm::mat4(glm::mat3(x, y, glm::cross(x, y))));
    return mesh;
}

Mesh text(std::string line, float height) {
    // stb_easy_font gives a rectangle for each stroke, with y down, in units of which a capital has 7.
    constexpr float kCapitalHeight = 7;
    constexpr size_t kMostStrokesInAGlyph = 16;
    struct Corner {
        glm::vec3 position;
        uint32_t color;
    };
    using Stroke = std::array<Corner, 4>;
    std::vector<Stroke> strokes(line.size() * kMostStrokesInAGlyph);
    strokes.resize(stb_easy_font_print(0, 0, line.data(), nullptr, strokes.data(),
                                       static_cast<int>(strokes.size() * sizeof(Stroke))));

    const glm::vec2 centre = glm::vec2(stb_easy_font_width(line.data()) - 1, kCapitalHeight) / 2.0F;
    const auto place = [&](const Corner& corner) {
        return (glm::vec2(corner.position) - centre) * glm::vec2(height, -height) / kCapitalHeight;
    };
    Mesh mesh;
    for (const Stroke& stroke : strokes) {
        mesh.append(polygon({place(stroke[3]), place(stroke[2]), place(stroke[1]), place(stroke[0])}));
    }
    return mesh;
}

}  // namespace vernier::tools::render
