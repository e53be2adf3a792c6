#include <cstring>
#include <glm/geometric.hpp>
#include <limits>
#include <numeric>

#include "render/gltf/reading.hpp"

namespace vernier::tools::render::gltf {
namespace {

// How an array's elements are stored.
struct Encoding {
    int component_type;
    int components;
    bool normalized = false;
};

template <typename T>
double read_number(const unsigned char* bytes, bool normalized) {
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return normalized ? std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0) : value;
}

double read_component(const unsigned char* bytes, const Encoding& encoding) {
    switch (encoding.component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return read_number<int8_t>(bytes, encoding.normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return read_number<uint8_t>(bytes, encoding.normalized);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return read_number<int16_t>(bytes, encoding.normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return read_number<uint16_t>(bytes, encoding.normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return read_number<uint32_t>(bytes, encoding.normalized);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return read_number<float>(bytes, false);
        default:
            throw std::runtime_error(fmt::format("{} is not a component type", encoding.component_type));
    }
}

// Doubles hold both floats and 32-bit indices exactly.
std::vector<double> read_array(const tinygltf::Model& model, int buffer_view, size_t offset, size_t count,
                               const Encoding& encoding) {
    const auto bytes = view_bytes(model, buffer_view);
    const size_t component_size = std::max(tinygltf::GetComponentSizeInBytes(encoding.component_type), 1);
    const size_t element_size = component_size * encoding.components;
    const size_t stride = std::max(model.bufferViews[buffer_view].byteStride, element_size);
    require(offset <= bytes.size() && (count == 0 || (count - 1) * stride + element_size <= bytes.size() - offset),
            "an accessor runs past the end of buffer view {}", buffer_view);
    std::vector<double> values;
    values.reserve(count * encoding.components);
    for (size_t i = 0; i < count; ++i) {
        for (int component = 0; component < encoding.components; ++component) {
            values.push_back(read_component(&bytes[offset + i * stride + component * component_size], encoding));
            require(std::isfinite(values.back()), "buffer view {} holds a number that is not finite", buffer_view);
        }
    }
    return values;
}

struct Array {
    std::vector<double> values;
    size_t components = 1;

    [[nodiscard]] size_t count() const { return values.size() / components; }
};

Array read_accessor(const tinygltf::Model& model, int index) {
    const tinygltf::Accessor& accessor = element(model.accessors, index, "accessor");
    require(accessor.count <= kMaxVertices, "accessor {} has more than {} elements", index, kMaxVertices);
    const Encoding encoding{accessor.componentType, tinygltf::GetNumComponentsInType(accessor.type),
                            accessor.normalized};
    require(encoding.components <= 4, "accessor {} holds matrices, which a mesh cannot use", index);
    Array array{accessor.bufferView < 0
                    ? std::vector<double>(accessor.count * encoding.components)
                    : read_array(model, accessor.bufferView, accessor.byteOffset, accessor.count, encoding),
                static_cast<size_t>(encoding.components)};
    if (const auto& sparse = accessor.sparse; sparse.isSparse) {
        const auto count = static_cast<size_t>(sparse.count);
        require(count <= accessor.count, "accessor {} replaces more elements than it has", index);
        const auto places = read_array(model, sparse.indices.bufferView, sparse.indices.byteOffset, count,
                                       {sparse.indices.componentType, 1});
        const auto values = read_array(model, sparse.values.bufferView, sparse.values.byteOffset, count, encoding);
        for (size_t i = 0; i < count; ++i) {
            require(places[i] >= 0 && places[i] < static_cast<double>(accessor.count),
                    "accessor {} replaces an element that it does not have", index);
            std::copy_n(&values[i * array.components], array.components,
                        &array.values[static_cast<size_t>(places[i]) * array.components]);
        }
    }
    return array;
}

// Returns whether the primitive has the attribute. The first one read sets the number of vertices.
template <typename Vector>
bool read_attribute(const tinygltf::Model& model, const tinygltf::Primitive& primitive, const std::string& name,
                    Vector Vertex::*member, std::vector<Vertex>& vertices) {
    const auto found = primitive.attributes.find(name);
    if (found == primitive.attributes.end()) {
        return false;
    }
    const Array array = read_accessor(model, found->second);
    if (vertices.empty()) {
        vertices.resize(array.count());
    }
    require(array.count() == vertices.size(), "a mesh has {} values of {} for {} vertices", array.count(), name,
            vertices.size());
    const int components = std::min(static_cast<int>(array.components), Vector::length());
    for (size_t i = 0; i < vertices.size(); ++i) {
        for (int component = 0; component < components; ++component) {
            (vertices[i].*member)[component] = static_cast<float>(array.values[i * array.components + component]);
        }
    }
    return true;
}

std::vector<uint32_t> read_indices(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                   size_t vertex_count) {
    std::vector<uint32_t> indices;
    if (primitive.indices < 0) {
        indices.resize(vertex_count);
        std::iota(indices.begin(), indices.end(), 0);
        return indices;
    }
    for (const double index : read_accessor(model, primitive.indices).values) {
        require(index >= 0 && index < static_cast<double>(vertex_count), "accessor {} names vertex {} of {}",
                primitive.indices, index, vertex_count);
        indices.push_back(static_cast<uint32_t>(index));
    }
    return indices;
}

std::vector<uint32_t> to_triangle_list(const std::vector<uint32_t>& indices, int mode) {
    std::vector<uint32_t> list;
    for (size_t i = 0; i + 2 < indices.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
        const size_t swap = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
        list.insert(list.end(), {indices[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i], indices[i + 1 + swap],
                                 indices[i + 2 - swap]});
    }
    return list;
}

// glTF asks for flat shading where a mesh has no normals. Mesh::append makes them unit length.
Mesh with_flat_normals(const Mesh& mesh) {
    Mesh flat;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return mesh.vertices[mesh.indices[i + k]]; };
        const glm::vec3 normal =
            glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
        for (size_t k = 0; k < 3; ++k) {
            flat.indices.push_back(static_cast<uint32_t>(flat.vertices.size()));
            flat.vertices.emplace_back(corner(k)).normal = normal;
        }
    }
    return flat;
}

}  // namespace

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int buffer_view) {
    const tinygltf::BufferView& view = element(model.bufferViews, buffer_view, "buffer view");
    const std::span bytes(element(model.buffers, view.buffer, "buffer").data);
    require(view.byteOffset <= bytes.size() && view.byteLength <= bytes.size() - view.byteOffset,
            "buffer view {} runs past the end of buffer {}", buffer_view, view.buffer);
    return bytes.subspan(view.byteOffset, view.byteLength);
}

Mesh read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, int uv_set) {
    Mesh mesh;
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES ||
        !read_attribute(model, primitive, "POSITION", &Vertex::position, mesh.vertices)) {
        return {};
    }
    const bool has_normals = read_attribute(model, primitive, "NORMAL", &Vertex::normal, mesh.vertices);
    read_attribute(model, primitive, fmt::format("TEXCOORD_{}", uv_set), &Vertex::uv, mesh.vertices);
    read_attribute(model, primitive, "COLOR_0", &Vertex::color, mesh.vertices);
    mesh.indices = to_triangle_list(read_indices(model, primitive, mesh.vertices.size()), primitive.mode);
    return has_normals ? mesh : with_flat_normals(mesh);
}

}  // namespace vernier::tools::render::gltf
