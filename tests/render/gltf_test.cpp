#include <gtest/gtest.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "render/gltf/gltf_scene.hpp"
#include "render/shot.hpp"
#include "sequence/files.hpp"
#include "tools/scratch.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using namespace tools::render;
using Json = nlohmann::json;

// A textured unit square, scaled by its node and turned and moved by that node's parent.
constexpr const char* kSquare = R"({
  "asset": {"version": "2.0"},
  "scenes": [{"nodes": [0]}],
  "nodes": [{"translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "children": [1]},
            {"scale": [2, 4, 1], "mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
  "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1], "baseColorTexture": {"index": 0}},
                 "emissiveFactor": [1, 0, 0], "emissiveTexture": {"index": 0}, "alphaMode": "MASK", "alphaCutoff": 0.25,
                 "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 5}}}],
  "textures": [{"source": 0, "sampler": 0}],
  "samplers": [{"wrapS": 33071}],
  "images": [{"uri": "two%20texels.png"}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
                {"bufferView": 0, "byteOffset": 12, "componentType": 5123, "normalized": true, "type": "VEC2", "count": 4},
                {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 6}],
  "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16}, {"buffer": 0, "byteOffset": 64, "byteLength": 12}],
  "buffers": [{"uri": "square.bin", "byteLength": 76}]
})";

struct SquareData {
    struct Corner {
        glm::vec3 position;
        std::array<uint16_t, 2> uv;
    };
    std::array<Corner, 4> corners{
        {{{0, 0, 0}, {0, 65535}}, {{1, 0, 0}, {65535, 65535}}, {{0, 1, 0}, {0, 0}}, {{1, 1, 0}, {65535, 0}}}};
    std::array<uint16_t, 6> indices{0, 1, 2, 2, 1, 3};
};

constexpr std::array<uint8_t, 8> kTexels{255, 0, 0, 255, 0, 0, 255, 0};

template <typename T>
std::string bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

class GltfTest : public testing::Test {
protected:
    GltfTest() {
        write_file(folder_ / "square.bin", bytes_of(SquareData()));
        stbi_write_png((folder_ / "two texels.png").string().c_str(), 2, 1, 4, kTexels.data(), 0);
    }

    Scene load_bytes(const std::string& contents) {
        write_file(file_, contents);
        return load_gltf(file_);
    }

    // `changes` maps JSON pointers to their new values.
    Scene load(const char* changes = "{}") {
        Json json = Json::parse(kSquare);
        const Json values = Json::parse(changes);
        for (const auto& [pointer, value] : values.items()) {
            json[Json::json_pointer(pointer)] = value;
        }
        return load_bytes(json.dump());
    }

    void expect_refusal(const std::function<void()>& attempt, const char* cause) const {
        EXPECT_THAT(error_of(attempt), testing::AllOf(testing::HasSubstr(cause), testing::HasSubstr(file_.string())));
    }

    ScratchFolder folder_;
    std::filesystem::path file_ = folder_ / "square.gltf";
};

// The sum of each triangle's normal times its area.
glm::vec3 signed_area(const Scene& scene) {
    const Mesh& mesh = scene.objects.at(0).mesh;
    const auto corner = [&](size_t i) { return mesh.vertices.at(mesh.indices.at(i)).position; };
    glm::vec3 sum(0);
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        sum += glm::cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i)) / 2.0F;
    }
    return sum;
}

void expect_the_square(const Scene& scene) {
    EXPECT_NEAR(signed_area(scene).z, 8, 1e-4F);
    EXPECT_LT(glm::distance(scene.subject.centre, {8, 1, 0}), 1e-4F);
    EXPECT_EQ(scene.objects[0].mesh.vertices[0].uv, glm::vec2(0, 1));
    EXPECT_EQ(scene.objects[0].mesh.vertices[0].normal, glm::vec3(0, 0, 1));
    ASSERT_EQ(scene.textures.size(), 1);
    EXPECT_TRUE(std::ranges::equal(scene.textures[0].texels.values(), kTexels));
}

TEST_F(GltfTest, ReadsNodesMeshesAndMaterials) {
    const Scene scene = load();
    expect_the_square(scene);
    const Material& material = scene.materials.at(0);
    EXPECT_EQ(material.base_color, glm::vec4(1, 0.5F, 1, 1));
    EXPECT_EQ(material.emissive, glm::vec3(5, 0, 0));
    EXPECT_EQ(material.base_color_texture, 0);
    EXPECT_EQ(material.emissive_texture, 0);
    EXPECT_EQ(material.alpha_cutoff, 0.25F);
    EXPECT_EQ(scene.textures[0].wrap_u, Wrap::kClamp);
    EXPECT_EQ(scene.textures[0].wrap_v, Wrap::kRepeat);
}

TEST_F(GltfTest, ReadsAByteOrderMark) { expect_the_square(load_bytes(std::string("\xEF\xBB\xBF") + kSquare)); }

TEST_F(GltfTest, ReadsTheBinaryFormWhateverItsName) {
    std::string data = bytes_of(SquareData()) + contents_of(folder_ / "two texels.png");
    Json json = Json::parse(kSquare);
    json["buffers"][0] = {{"byteLength", data.size()}};
    json["bufferViews"][2] = {
        {"buffer", 0}, {"byteOffset", sizeof(SquareData)}, {"byteLength", data.size() - sizeof(SquareData)}};
    json["images"][0] = {{"bufferView", 2}, {"mimeType", "image/png"}};

    const auto word = [](size_t value) { return bytes_of(static_cast<uint32_t>(value)); };
    const auto chunk = [&](std::string_view type, std::string contents) {
        contents.resize((contents.size() + 3) / 4 * 4, ' ');
        return word(contents.size()).append(type) + contents;
    };
    const std::string chunks = chunk("JSON", json.dump()) + chunk({"BIN\0", 4}, data);
    const std::string binary = "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    expect_the_square(load_bytes(binary));
    expect_refusal([&] { load_bytes(binary.substr(0, binary.size() - 20)); }, "not valid glTF");
}

TEST_F(GltfTest, StripsFansAndMirroredNodesKeepTheirFronts) {
    EXPECT_NEAR(signed_area(load(R"({"/meshes/0/primitives/0": {"attributes": {"POSITION": 0}, "mode": 5}})")).z, 8,
                1e-4F);
    EXPECT_NEAR(signed_area(load(R"({"/nodes/1/scale/0": -2})")).z, 8, 1e-4F);
    write_file(folder_ / "square.bin", bytes_of(SquareData{.indices = {0, 1, 3, 2}}));
    EXPECT_NEAR(signed_area(load(R"({"/meshes/0/primitives/0/mode": 6, "/accessors/2/count": 4})")).z, 8, 1e-4F);
}

TEST_F(GltfTest, AppliesSparseAccessors) {
    // Corner 3 is replaced by corner 0, which turns the second triangle over.
    const Scene scene = load(R"({"/accessors/0/sparse": {"count": 1, "values": {"bufferView": 0, "byteOffset": 0},
                                 "indices": {"bufferView": 1, "byteOffset": 10, "componentType": 5123}}})");
    EXPECT_NEAR(signed_area(scene).z, 0, 1e-4F);
}

TEST_F(GltfTest, TheCameraFramesAModelOfAnySize) {
    for (const char* size : {R"({"/nodes/1/scale": [0.002, 0.001, 1]})", R"({"/nodes/1/scale": [3000, 9000, 1]})"}) {
        const Scene scene = load(size);
        for (const float aspect : {0.5F, 2.0F}) {
            const Camera camera = Shot().camera(scene, aspect, 0);
            float reach = 0;
            for (const Vertex& vertex : scene.objects[0].mesh.vertices) {
                const glm::vec4 clip = camera.projection() * camera.view() * glm::vec4(vertex.position, 1);
                reach = std::max({reach, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
                EXPECT_LT(clip.z, clip.w);
            }
            EXPECT_GT(reach, 0.35F);
            EXPECT_LT(reach, 1);
        }
    }
}

TEST_F(GltfTest, TakesWholeNumbersWithAPointAndWindowsPaths) {
    const Scene scene = load(R"({"/meshes/0/primitives/0/material": 0.0, "/accessors/0/count": 4.0,
                                 "/buffers/0/uri": ".\\square.bin"})");
    EXPECT_EQ(scene.textures.size(), 1);
    EXPECT_EQ(scene.objects.at(0).mesh.indices, load().objects.at(0).mesh.indices);
}

TEST_F(GltfTest, NamesWhatIsWrongWithAFile) {
    expect_refusal([&] { load_gltf(file_); }, "no such file");
    expect_refusal([&] { load_bytes(""); }, "not valid glTF");
    expect_refusal([&] { load_bytes(std::string(kSquare, 200)); }, "not valid glTF");
    expect_refusal([&] { load_bytes(std::string(100'000, '[') + std::string(100'000, ']')); }, "nesting is deeper");
    const std::vector<std::pair<const char*, const char*>> faults{
        {R"({"/asset/version": "1.0"})", "only version 2"},
        {R"({"/extensionsRequired": ["KHR_draco_mesh_compression"]})", "needs KHR_draco_mesh_compression"},
        {R"({"/buffers/0/uri": "lost.bin"})", "lost.bin"},
        {R"({"/images/0/uri": "lost.png"})", "image lost.png is missing"},
        {R"({"/images/0/uri": "square.bin"})", "not a PNG or a JPEG"},
        {R"({"/scenes": []})", "no scene"},
        {R"({"/scenes/0/nodes": []})", "no triangles"},
        {R"({"/meshes/0/primitives/0/mode": 1})", "no triangles"},
        {R"({"/nodes/1/children": [0]})", "its own ancestor"},
        {R"({"/nodes/1/mesh": 7})", "mesh 7 does not exist"},
        {R"({"/nodes/1/scale": [1, 1]})", "scale has 2 numbers"},
        {R"({"/nodes/1/scale/0": null})", "scale must hold only numbers"},
        {R"({"/nodes/1/scale/0": 1e30})", "too large"},
        {R"({"/meshes/0/primitives/0/material": 7})", "material 7 does not exist"},
        {R"({"/textures/0/source": 7})", "image 7 does not exist"},
        {R"({"/accessors/0/count": 5})", "past the end of buffer view 0"},
        {R"({"/accessors/0/count": 4000000000})", "more than"},
        {R"({"/accessors/1/count": 3})", "3 values of TEXCOORD_0"},
        {R"({"/accessors/0/count": 3, "/accessors/1/count": 3})", "names vertex 3 of 3"},
        {R"({"/bufferViews/1/byteLength": 13})", "past the end of buffer 0"},
    };
    for (const auto& fault : faults) {
        expect_refusal([&] { load(fault.first); }, fault.second);
    }
}

}  // namespace
}  // namespace vernier::tests
