// The parts of object motion that need no device: the shader patch, and the library's matching of draws.
#include <random>
#include <spirv-tools/libspirv.hpp>

#include "layer/motion/shader_patch.hpp"
#include "tools/scratch.hpp"
#include "vernier/draws.h"

namespace vernier::tests {
namespace {

// As translators from Direct3D and OpenGL write one: the position is a variable of its own, and not in a block.
const std::string kBareVertexShader = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %position
    OpEntryPoint Vertex %other "other" %position
    OpDecorate %position BuiltIn Position
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vector = OpTypeVector %float 4
    %pointer = OpTypePointer Output %vector
    %position = OpVariable %pointer Output
    %zero = OpConstantNull %vector
    %main = OpFunction %void None %function
    %first = OpLabel
    OpStore %position %zero
    OpReturn
    OpFunctionEnd
    %other = OpFunction %void None %function
    %second = OpLabel
    OpReturn
    OpFunctionEnd)";

std::vector<uint32_t> assembled(const std::string& text) {
    std::vector<uint32_t> words;
    EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Assemble(text, &words));
    return words;
}

TEST(ShaderPatch, DecoratesABarePositionOnceAndChangesNoFunction) {
    const std::vector<uint32_t> words = assembled(kBareVertexShader), patched = layer::with_position_feedback(words);
    const auto text_of = [](const std::vector<uint32_t>& module) {
        std::string text;
        spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Disassemble(module, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
        return text;
    };
    std::string rest = text_of(patched);
    for (const std::string line :
         {"OpCapability TransformFeedback", "OpExecutionMode %1 Xfb", "OpExecutionMode %3 Xfb",
          "OpDecorate %2 XfbBuffer 0", "OpDecorate %2 XfbStride 16", "OpDecorate %2 Offset 0"}) {
        ASSERT_THAT(rest, testing::HasSubstr(line));
        rest.erase(rest.find(line), line.size() + 1);
    }
    EXPECT_EQ(rest, text_of(words));
    EXPECT_THAT(layer::with_position_feedback(patched), testing::IsEmpty()) << "it has transform feedback of its own";
}

TEST(ShaderPatch, LeavesOtherShadersAndRefusesBrokenOnes) {
    const auto patch = [](const char* from, const char* to) {
        return layer::with_position_feedback(assembled(replaced(kBareVertexShader, from, to)));
    };
    EXPECT_THAT(patch("Vertex", "Fragment"), testing::IsEmpty());
    EXPECT_THAT(patch("BuiltIn Position", "Location 0"), testing::IsEmpty());
    EXPECT_THAT(error_of([&] { patch("%position %zero", "%zero %position"); }), testing::HasSubstr("finds it invalid"));

    const std::vector<uint32_t> words = assembled(kBareVertexShader);
    for (size_t length = 0; length < words.size(); ++length) {
        const std::vector<uint32_t> start(words.data(), words.data() + length);
        error_of([&] { EXPECT_THAT(layer::with_position_feedback(start), testing::IsEmpty()) << length; });
    }
}

// Each draw's `previous`, by its index.
std::vector<uint32_t> matches_of(std::vector<vnr_draw> draws, std::vector<vnr_draw> last, float longest_step) {
    const size_t count = vnr_match_draws(draws.data(), draws.size(), last.data(), last.size(), longest_step);
    std::vector<uint32_t> matches(draws.size());
    for (const vnr_draw& draw : draws) matches.at(draw.index) = draw.previous;
    EXPECT_EQ(count, matches.size() - std::ranges::count(matches, VNR_NO_DRAW));
    return matches;
}

TEST(MatchDraws, FindsEachOfAShuffledCrowd) {
    std::minstd_rand random(1);
    std::uniform_real_distribution<float> step(-0.25F, 0.25F);
    std::vector<vnr_draw> last, draws;
    std::vector<uint32_t> expected;
    for (uint32_t index = 0; index < 3000; ++index) {
        const uint32_t column = index / 3 % 30, row = index / 90;  // three keys share each place
        last.push_back({index % 3, {static_cast<float>(column), 0, static_cast<float>(row)}, index + 7});
        vnr_draw& draw = draws.emplace_back(last.back());
        draw.index = index;
        for (float& value : draw.position) value += step(random);
        expected.push_back(index + 7);
    }
    std::shuffle(last.begin(), last.end(), random);
    std::shuffle(draws.begin(), draws.end(), random);
    EXPECT_EQ(matches_of(draws, last, 5), expected);
}

TEST(MatchDraws, NewcomersJumpsAndNonsenseGetNoMatchAndCopiesDo) {
    const std::vector<vnr_draw> last{
        {1, {0, 0, 0}, 10}, {2, {0, 0, 0}, 11}, {3, {NAN, 0, 0}, 12}, {4, {}, 14}, {4, {}, 13}};
    const std::vector<vnr_draw> draws{{1, {0, 0.5F, 0}, 0}, {1, {0.1F, 0, 0}, 1}, {2, {0, 0, 2}, 2}, {3, {}, 3},
                                      {1, {INFINITY}, 4},   {5, {}, 5},           {4, {}, 6},        {4, {}, 7}};
    constexpr uint32_t kNo = VNR_NO_DRAW;
    EXPECT_THAT(matches_of(draws, last, 1), testing::ElementsAre(kNo, 10, kNo, kNo, kNo, kNo, 13, 13));
    EXPECT_EQ(matches_of(draws, last, INFINITY)[2], 11);
    EXPECT_THAT(matches_of(draws, last, NAN), testing::Each(kNo));
    EXPECT_THAT(matches_of(draws, {}, 1), testing::Each(kNo));
    EXPECT_THAT(matches_of({}, last, 1), testing::IsEmpty());
}

}  // namespace
}  // namespace vernier::tests
