#include "render/gltf/gltf_scene.hpp"

#include <stb/stb_image.h>

#include <algorithm>
#include <array>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "render/gltf/reading.hpp"
#include "render/gltf/tidying.hpp"

namespace vernier::tools::render {
namespace gltf {
namespace {

constexpr const char* kEmissiveStrength = "KHR_materials_emissive_strength";
constexpr const char* kUnlit = "KHR_materials_unlit";
constexpr std::array kKnownExtensions{kEmissiveStrength, kUnlit, "KHR_mesh_quantization"};

// Images are decoded later, and only if a material that we draw needs them.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    // For an image in a buffer view, tinygltf has not checked that `bytes` lies within the buffer.
    if (image->bufferView < 0) {
        image->image.assign(bytes, bytes + size);
    }
    return true;
}

tinygltf::Model parse(const std::filesystem::path& file) {
    require(std::filesystem::is_regular_file(file), "there is no such file");
    const std::string bytes = read_tidied(file);
    const auto size = static_cast<unsigned>(bytes.size());
    const std::string folder = file.parent_path().string();

    tinygltf::TinyGLTF parser;
    parser.SetImageLoader(keep_encoded, nullptr);
    tinygltf::Model model;
    std::string error;
    std::string warning;
    const auto* binary = reinterpret_cast<const unsigned char*>(bytes.data());
    const bool parsed = is_glb(bytes)
                            ? parser.LoadBinaryFromMemory(&model, &error, &warning, binary, size, folder)
                            : parser.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, folder);
    // An unknown extension, such as mesh compression, is the likely cause of any other error.
    for (const std::string& extension : model.extensionsRequired) {
        require(std::ranges::count(kKnownExtensions, extension) > 0, "it needs {}, which is not supported", extension);
    }
    require(parsed, "it is not valid glTF: {}", error.substr(0, error.find('\n')));
    require(model.asset.version.starts_with("2."), "it is glTF {}, and only version 2 is supported",
            model.asset.version);
    return model;
}

Texels decode_image(const tinygltf::Model& model, int index) {
    const tinygltf::Image& image = element(model.images, index, "image");
    const std::string name = image.uri.empty() ? std::to_string(index) : image.uri;
    const auto bytes = image.bufferView < 0 ? std::span(image.image) : view_bytes(model, image.bufferView);
    require(!bytes.empty(), "image {} is missing or empty", name);

    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    require(stbi_info_from_memory(bytes.data(), size, &width, &height, nullptr) != 0, "image {} is not a PNG or a JPEG",
            name);
    require(std::max(width, height) <= static_cast<int>(kMaxImageSide),
            "image {} is {}x{}, over the limit of {} a side", name, width, height, kMaxImageSide);
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(bytes.data(), size, &width, &height, nullptr, STBI_rgb_alpha), stbi_image_free);
    require(pixels != nullptr, "image {} is damaged", name);
    Texels texels({static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
    std::copy_n(pixels.get(), texels.values().size(), texels.values().begin());
    return texels;
}

Wrap to_wrap(int mode) {
    return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::kClamp
           : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror
                                                           : Wrap::kRepeat;
}

glm::mat4 local_transform(const tinygltf::Node& node) {
    const glm::vec4 rotation = numbers_or(node.rotation, glm::vec4(0, 0, 0, 1), "rotation");
    const glm::mat4 composed = glm::translate(glm::mat4(1), numbers_or(node.translation, glm::vec3(0), "translation")) *
                               glm::mat4_cast(glm::quat(rotation.w, glm::vec3(rotation))) *
                               glm::scale(glm::mat4(1), numbers_or(node.scale, glm::vec3(1), "scale"));
    return numbers_or(node.matrix, composed, "matrix");
}

Sphere bounding_sphere(const std::vector<Object>& objects) {
    glm::vec3 low(std::numeric_limits<float>::infinity());
    glm::vec3 high = -low;
    const auto for_each_corner = [&](const auto& visit) {
        for (const Object& object : objects) {
            for (const uint32_t index : object.mesh.indices) {
                visit(object.mesh.vertices[index].position);
            }
        }
    };
    for_each_corner([&](glm::vec3 position) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    });
    Sphere sphere{(low + high) / 2.0F, 0};
    for_each_corner(
        [&](glm::vec3 position) { sphere.radius = std::max(glm::distance(position, sphere.centre), sphere.radius); });
    require(std::isfinite(sphere.radius), "its coordinates are too large");
    require(sphere.radius > 0, "its scene has no triangles to draw");
    return sphere;
}

// Flattens the node tree into one object for each material.
class Converter {
public:
    explicit Converter(const tinygltf::Model& model) : model_(model) {}

    Scene convert() && {
        require(!model_.scenes.empty(), "it has no scene");
        std::vector<std::pair<int, glm::mat4>> pending;
        for (const int root : element(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes) {
            pending.emplace_back(root, glm::mat4(1));
        }
        std::vector<bool> visited(model_.nodes.size());
        while (!pending.empty()) {
            const auto [index, parent] = pending.back();
            pending.pop_back();
            const tinygltf::Node& node = element(model_.nodes, index, "node");
            require(!visited[index], "node {} has two parents, or is its own ancestor", index);
            visited[index] = true;
            const glm::mat4 transform = parent * local_transform(node);
            if (node.mesh >= 0) {
                add_mesh(element(model_.meshes, node.mesh, "mesh"), transform);
            }
            for (const int child : node.children) {
                pending.emplace_back(child, transform);
            }
        }
        scene_.subject = scene_.shadowed = bounding_sphere(scene_.objects);
        return std::move(scene_);
    }

private:
    void add_mesh(const tinygltf::Mesh& mesh, const glm::mat4& transform) {
        const tinygltf::Material plain;
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            const auto& material =
                primitive.material < 0 ? plain : element(model_.materials, primitive.material, "material");
            const auto [object, is_new] = object_of_material_.try_emplace(primitive.material, scene_.objects.size());
            if (is_new) {
                scene_.objects.push_back({.material = scene_.materials.size()});
                scene_.materials.push_back(convert_material(material));
            }
            const tinygltf::TextureInfo& base = material.pbrMetallicRoughness.baseColorTexture;
            const Mesh part =
                read_primitive(model_, primitive, (base.index >= 0 ? base : material.emissiveTexture).texCoord);
            vertex_count_ += std::max(part.vertices.size(), part.indices.size() / 3);
            require(vertex_count_ <= kMaxVertices, "its scene has more than {} vertices or triangles", kMaxVertices);
            scene_.objects[object->second].mesh.append(part, transform);
        }
    }

    Material convert_material(const tinygltf::Material& source) {
        const auto& pbr = source.pbrMetallicRoughness;
        Material material{.base_color = numbers_or(pbr.baseColorFactor, glm::vec4(1), "baseColorFactor"),
                          .emissive = numbers_or(source.emissiveFactor, glm::vec3(0), "emissiveFactor"),
                          .base_color_texture = convert_texture(pbr.baseColorTexture.index),
                          .emissive_texture = convert_texture(source.emissiveTexture.index),
                          .roughness = static_cast<float>(pbr.roughnessFactor),
                          .metallic = static_cast<float>(pbr.metallicFactor),
                          // Blended materials are masked too, at the default cutoff.
                          .alpha_cutoff = source.alphaMode == "OPAQUE" ? 0 : static_cast<float>(source.alphaCutoff),
                          .double_sided = source.doubleSided,
                          .unlit = source.extensions.contains(kUnlit)};
        // The factors only scale this texture, which we do not read; most of what it describes is not metal.
        if (pbr.metallicRoughnessTexture.index >= 0) {
            material.metallic = 0;
        }
        const auto strength = source.extensions.find(kEmissiveStrength);
        if (strength != source.extensions.end() && strength->second.Has("emissiveStrength")) {
            material.emissive *= static_cast<float>(strength->second.Get("emissiveStrength").GetNumberAsDouble());
        }
        return material;
    }

    std::optional<size_t> convert_texture(int index) {
        if (index < 0) {
            return std::nullopt;
        }
        const tinygltf::Texture& source = element(model_.textures, index, "texture");
        const auto [texture, is_new] = textures_.try_emplace({source.source, source.sampler}, scene_.textures.size());
        if (is_new) {
            const auto sampler =
                source.sampler < 0 ? tinygltf::Sampler() : element(model_.samplers, source.sampler, "sampler");
            scene_.textures.push_back({decode_image(model_, source.source), to_wrap(sampler.wrapS),
                                       to_wrap(sampler.wrapT), sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST});
        }
        return texture->second;
    }

    const tinygltf::Model& model_;
    Scene scene_;
    std::map<int, size_t> object_of_material_;
    std::map<std::pair<int, int>, size_t> textures_;  // By image and sampler.
    size_t vertex_count_ = 0;
};

}  // namespace
}  // namespace gltf

Scene load_gltf(const std::filesystem::path& file) {
    try {
        return gltf::Converter(gltf::parse(file)).convert();
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("cannot draw {}: {}", file.string(), error.what()));
    }
}

}  // namespace vernier::tools::render
