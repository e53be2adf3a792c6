// The exported texts, as far as they can be judged without running them. No compiler for MSL is at hand.
#include <regex>
#include <set>

#include "core/forms.hpp"
#include "core/steady_list.hpp"
#include "pass_list/glslang.hpp"

namespace vernier::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

size_t count_of(std::string_view part, std::string_view text) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

// The members of a struct, a line each.
std::string_view members_of(const std::string& name, std::string_view text) {
    const std::string start = "struct " + name + "\n{\n";
    if (text.find(start) == std::string_view::npos) {
        return {};
    }
    text.remove_prefix(text.find(start) + start.size());
    return text.substr(0, text.find('}'));
}

class Texts : public testing::TestWithParam<Form> {
protected:
    // The off-screen form lacks a target that its shaders have.
    const vnr_context_desc desc_{
        .upscaler = GetParam().upscaler,
        .display_size = {64, 64},
        .max_render_size = {32, 32},
        .options = {.stage = GetParam().stage, .precision = VNR_PRECISION_FP16, .output = VNR_OUTPUT_OFF_SCREEN},
        .debug_views = true};
    const bool draws_ = GetParam().stage == VNR_STAGE_FRAGMENT;
};
INSTANTIATE_TEST_SUITE_P(Every, Texts, every_form(), testing::PrintToStringParamName());

TEST_P(Texts, EsslIsValidInTheLeastVersionByTheReferenceCompiler) {
    if (desc_.upscaler->takes_weights) {
        GTEST_SKIP() << "a network has no ESSL";
    }
    const SteadyList steady(desc_, {}, {.language = VNR_LANGUAGE_ESSL});
    for (const vnr_pass& pass : steady.passes()) {
        const vnr_list_pipeline& pipeline = steady.resources.pipelines[pass.pipeline];
        EXPECT_THAT(text_of(pipeline.shader), testing::StartsWith(draws_ ? "#version 300 es\n" : "#version 310 es\n"));
        EXPECT_NO_THROW(run_glslang(text_of(pipeline.shader), draws_ ? "pass.frag" : "pass.comp", ""));
    }
    if (draws_) {
        EXPECT_NO_THROW(run_glslang(text_of(steady.pipeline_of(0).vertex_shader), "pass.vert", ""));
    }
}

TEST_P(Texts, MslDeclaresWhatItsPipelineLists) {
    const SteadyList steady(desc_, {}, {.language = VNR_LANGUAGE_MSL});
    for (const vnr_list_pipeline& pipeline : steady.pipelines()) {
        const std::string_view text = text_of(pipeline.shader);
        EXPECT_THAT(text, HasSubstr(std::string(" ") + pipeline.shader.entry_point + "("));
        for (const char* unwanted : {"VNR_", "function_constant", "read_write", "_target.read("}) {
            EXPECT_THAT(text, Not(HasSubstr(unwanted)));
        }
        size_t textures = 0;
        for (const vnr_list_input& input : std::span(pipeline.inputs, pipeline.input_count)) {
            textures += count_of(" " + (input.name + (" [[texture(" + std::to_string(input.slot) + ")]]")), text);
        }
        EXPECT_EQ(count_of("texture2d<float> ", text), textures) << pipeline.name;
        for (const vnr_list_target& target : std::span(pipeline.targets, pipeline.target_count)) {
            const std::string kind = draws_ ? " [[color(" : " [[texture(";
            EXPECT_THAT(text, HasSubstr(target.name + kind + std::to_string(target.slot) + ")]]"));
        }
        for (const vnr_list_buffer& buffer : std::span(pipeline.buffers, pipeline.buffer_count)) {
            EXPECT_THAT(text, HasSubstr("[[buffer(" + std::to_string(buffer.slot) + ")]]")) << buffer.name;
        }
        EXPECT_EQ(count_of("[[color(", text), draws_ ? pipeline.target_count : 0);
    }
}

// Direct3D matches the two stages by position, not by name.
TEST_P(Texts, HlslSuitsDirect3D11) {
    const SteadyList steady(desc_, {}, {.language = VNR_LANGUAGE_HLSL});
    for (const vnr_list_pipeline& pipeline : steady.pipelines()) {
        const std::string_view text = text_of(pipeline.shader);
        EXPECT_EQ(count_of(": SV_Target", text), draws_ ? pipeline.target_count : 0);
        for (const vnr_list_target& target : std::span(pipeline.targets, pipeline.target_count)) {
            EXPECT_LT(target.slot, 8U);
        }
        for (const vnr_list_buffer& buffer : std::span(pipeline.buffers, pipeline.buffer_count)) {
            const std::string place = (buffer.written ? "u" : "t") + std::to_string(buffer.slot);
            EXPECT_EQ(count_of("register(" + place + ")", text), 1U) << buffer.name;
            EXPECT_LT(buffer.slot, buffer.written ? 8U : 128U);
        }
        if (draws_) {
            const auto without_names = [](std::string_view members) {
                return std::regex_replace(std::string(members), std::regex(" \\w+ :"), "");
            };
            EXPECT_THAT(without_names(members_of("SPIRV_Cross_Output", text_of(pipeline.vertex_shader))),
                        testing::StartsWith(without_names(members_of("SPIRV_Cross_Input", text))));
        }
    }
}

TEST(InterpolationTexts, SuitOpenGlEs31WithNoExtension) {
    const SteadyList steady({.display_size = {64, 64}, .interpolation = VNR_INTERPOLATION_FULL, .ui = VNR_UI_FOUND}, {},
                            {.language = VNR_LANGUAGE_ESSL});
    std::set<std::string_view> texts;
    for (const vnr_list_pipeline& pipeline : steady.pipelines()) {
        texts.insert(text_of(pipeline.shader));
        EXPECT_LE(pipeline.group_size.width * pipeline.group_size.height, 128U);
    }
    for (const std::string_view text : texts) {
        EXPECT_THAT(text, testing::StartsWith("#version 310 es\n"));
        EXPECT_NO_THROW(run_glslang(text, "pass.comp", ""));
    }
}

TEST(Halves, EachLanguageKeepsThem) {
    for (const char* id : {"spatial", "fast", "quality"}) {
        for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
            for (const auto& [language, type] : {std::pair{VNR_LANGUAGE_ESSL, " mediump float _"},
                                                 {VNR_LANGUAGE_HLSL, " min16float _"},
                                                 {VNR_LANGUAGE_MSL, " half _"}}) {
                const auto variables = [&, language = language, type = type](vnr_precision precision) {
                    const vnr_context_desc desc{.upscaler = vnr_upscaler_find(id),
                                                .display_size = {64, 64},
                                                .max_render_size = {32, 32},
                                                .options = {.stage = stage, .precision = precision}};
                    return count_of(type, text_of(SteadyList(desc, {}, {.language = language}).pipeline_of(0).shader));
                };
                EXPECT_GT(variables(VNR_PRECISION_FP16), 0U) << id << type;
                EXPECT_EQ(variables(VNR_PRECISION_FP32), 0U) << id << type;
            }
        }
    }
}

TEST(Dispatches, DeclareTheOutputAsTheHostHasIt) {
    vnr_context_desc desc{.upscaler = vnr_upscaler_find("bilinear"),
                          .display_size = {8, 8},
                          .options = {.stage = VNR_STAGE_COMPUTE, .alpha = VNR_ALPHA_UNTOUCHED}};
    const auto text_in = [&](vnr_language language) {
        const SteadyList steady(desc, {}, {.language = language, .output_format = VNR_FORMAT_RGBA8});
        return std::string(text_of(steady.last_pipeline().shader));
    };
    EXPECT_THAT(text_in(VNR_LANGUAGE_HLSL), HasSubstr("RWTexture2D<unorm float4> output_target : register(u0)"));
    EXPECT_THAT(text_in(VNR_LANGUAGE_MSL), HasSubstr("access::read_write> output_target [[texture(16)]]"));
    EXPECT_THAT(text_in(VNR_LANGUAGE_ESSL), HasSubstr("(binding = 0, rgba8) uniform writeonly"));
    EXPECT_NO_THROW(run_glslang(text_in(VNR_LANGUAGE_ESSL), "pass.comp", ""));
}

}  // namespace
}  // namespace vernier::tests
