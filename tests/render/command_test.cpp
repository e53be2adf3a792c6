#include "sequence/files.hpp"
#include "sequence/sequence.hpp"
#include "tools/scratch.hpp"

namespace vernier::tests {
namespace {

using namespace tools;

class RenderCommand : public testing::Test {
protected:
    // Into the folder "out".
    [[nodiscard]] bool render(const std::string& options) const {
        const std::string command =
            "cd '" + folder_.path().string() + "' && '" VERNIER_PROGRAM "' render out 2>stderr " + options;
        return std::system(command.c_str()) == 0;
    }

    ScratchFolder folder_;
};

TEST_F(RenderCommand, WritesTheSequenceThatItsOptionsDescribe) {
    ASSERT_TRUE(
        render("--display 100x50 --scale 3 --frames 3 --reference-from 2 --reference-samples 2 --seed 5 --still"));
    const Sequence sequence = read_sequence(folder_ / "out");
    ASSERT_EQ(sequence.frames.size(), 3);
    EXPECT_EQ(read_frame_images(sequence, 2).reactive.size(), (Size{34, 17}));
    EXPECT_EQ(read_reference(sequence, 2).size(), (Size{100, 50}));
    EXPECT_TRUE(sequence.frames[1].files.reference.empty());
    EXPECT_NE(sequence.frames[0].parameters.exposure, 1);
    EXPECT_EQ(sequence.frames[0].parameters.view, sequence.frames[2].parameters.view);
}

TEST_F(RenderCommand, DrawsAGltfFileAndKeepsTheResultWhenTheNextIsBad) {
    // Two triangles that make a square, and a texture of one green texel.
    const std::array<float, 12> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    write_file(folder_ / "square.bin", {reinterpret_cast<const char*>(corners.data()), sizeof(corners)});
    write_file(folder_ / "square.gltf", R"({
      "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "translation": [50, 0, 0]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
      "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
                     "emissiveFactor": [1, 0.5, 1], "emissiveTexture": {"index": 0}}],
      "textures": [{"source": 0}],
      "images": [{"uri": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNg+M8AAAICAQB7CYF4AAAAAElFTkSuQmCC"}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4}],
      "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"uri": "square.bin", "byteLength": 48}]})");
    ASSERT_TRUE(render("--scene square.gltf --display 32x32 --frames 1 --bloom 0"));
    const ColorImage color = read_frame_images(read_sequence(folder_ / "out"), 0).color;
    EXPECT_NEAR(color.at(8, 8, 0), 0, 0.01);
    EXPECT_NEAR(color.at(8, 8, 1), 0.5, 0.01);

    EXPECT_FALSE(render("--scene square.bin"));
    EXPECT_THAT(contents_of(folder_ / "stderr"), testing::HasSubstr("cannot draw square.bin: it is not valid glTF"));
    EXPECT_TRUE(read_frame_images(read_sequence(folder_ / "out"), 0).color == color);
}

}  // namespace
}  // namespace vernier::tests
