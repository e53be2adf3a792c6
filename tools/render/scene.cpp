#include "render/scene.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace vernier::tools::render {

void Mesh::append(const Mesh& part, const glm::mat4& transform, glm::vec3 tint) {
    const glm::mat3 linear(transform);
    const bool mirrored = glm::determinant(linear) < 0;
    // Cofactors carry normals as the inverse transpose does, and still exist when a transform flattens a mesh.
    const glm::mat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                              glm::cross(linear[0], linear[1]));
    const auto first = static_cast<uint32_t>(vertices.size());
    for (const Vertex& vertex : part.vertices) {
        const glm::vec3 normal = cofactors * vertex.normal * (mirrored ? -1.0F : 1.0F);
        const float length = glm::length(normal);
        vertices.push_back({transform * glm::vec4(vertex.position, 1),
                            length > 0 ? normal / length : glm::vec3(0, 1, 0), vertex.uv,
                            vertex.color * glm::vec4(tint, 1)});
    }
    for (size_t i = 0; i + 2 < part.indices.size(); i += 3) {
        indices.insert(indices.end(), {first + part.indices[i], first + part.indices[i + (mirrored ? 2 : 1)],
                                       first + part.indices[i + (mirrored ? 1 : 2)]});
    }
}

glm::mat4 Camera::view() const { return glm::lookAt(position, target, glm::vec3(0, 1, 0)); }

glm::mat4 Camera::projection() const {
    const float focal_length = 1 / std::tan(vertical_fov / 2);
    glm::mat4 matrix(0);
    matrix[0][0] = focal_length / aspect;
    matrix[1][1] = focal_length;
    matrix[2][3] = -1;
    matrix[3][2] = near_plane;
    return matrix;
}

}  // namespace vernier::tools::render
