// Positions, uvs and depth are highp in every shader, so a phone's 16-bit mediump cannot garble a large picture.
#include <set>

#include "core/forms.hpp"
#include "core/steady_list.hpp"
#include "pass_list/glslang.hpp"
#include "pass_list/precision_flow.hpp"

namespace vernier::tests {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::set<std::string> kExactNames{"depth_image", "motion_image"};

// A context that reaches every pass of its stage. A module holds the code of all its switches, whatever they are set
// to.
vnr_context_desc reaching_every_pass(const Form& form, vnr_fetch fetch) {
    return {.upscaler = form.upscaler,
            .display_size = {64, 64},
            .options = {.stage = form.stage,
                        .motion = VNR_MOTION_OBJECTS,
                        .precision = VNR_PRECISION_FP16,
                        .fetch = fetch,
                        .sharpen = form.upscaler->can_sharpen}};
}

void expect_sound_modules(const vnr_context_desc& desc, const vnr_list_desc& list_desc) {
    const SteadyList steady(desc, {}, list_desc);
    std::set<std::pair<std::string, uint32_t>> seen;  // a pass, as its name and how many inputs it has
    size_t exact_fetches = 0;
    for (const vnr_list_pipeline& pipeline : steady.pipelines()) {
        if (!seen.emplace(pipeline.name, pipeline.input_count).second) {
            continue;
        }
        ExactImages exact;
        for (const vnr_list_input& input : std::span(pipeline.inputs, pipeline.input_count)) {
            if (kExactNames.contains(input.name)) {
                exact.bindings.insert(input.slot);
            }
        }
        for (const vnr_spirv spirv : {spirv_of(pipeline.shader), spirv_of(pipeline.vertex_shader)}) {
            if (spirv.words != nullptr) {
                const PrecisionReport report = follow_precision({spirv.words, spirv.word_count}, exact);
                EXPECT_THAT(report.faults, IsEmpty()) << pipeline.name;
                exact_fetches += report.exact_fetches;
            }
        }
    }
    EXPECT_GT(exact_fetches, 0U);
}

// What a phone's compiler makes of the text. The reference compiler gives SPIR-V only from ES 3.1 on.
PrecisionReport follow_essl(std::string_view text, const std::string& stage) {
    const std::string renamed = "#version 310 es\n#define gl_VertexID gl_VertexIndex\n";
    const std::vector<uint32_t> words =
        run_glslang(renamed + std::string(text.substr(text.find('\n'))), "pass." + stage,
                    "-V -o out.spv --auto-map-bindings --auto-map-locations");
    return follow_precision(words, {.names = kExactNames});
}

class Precision : public testing::TestWithParam<Form> {};
INSTANTIATE_TEST_SUITE_P(Every, Precision, every_form(), testing::PrintToStringParamName());

TEST_P(Precision, IsFullForPositionsInEveryModule) {
    for (const vnr_fetch fetch : {VNR_FETCH_GATHER, VNR_FETCH_PLAIN}) {
        for (const bool float16 : {false, true}) {
            expect_sound_modules(reaching_every_pass(GetParam(), fetch), {.float16 = float16});
        }
    }
}

TEST(HelpersPrecision, IsFullForPositions) {
    for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
        for (const vnr_product product : {VNR_PRODUCT_CAMERA_MOTION, VNR_PRODUCT_REACTIVE_MASK}) {
            expect_sound_modules({.display_size = {8, 8}, .options = {.stage = stage}}, {.product = product});
        }
    }
}

// Other upscalers' texts have no mediump at all.
TEST(EsslPrecision, IsFullForPositionsInTheDrawsOfEs30) {
    for (const char* id : {"bilinear", "spatial", "fast", "quality"}) {
        const SteadyList steady(reaching_every_pass({vnr_upscaler_find(id), VNR_STAGE_FRAGMENT}, VNR_FETCH_PLAIN), {},
                                {.language = VNR_LANGUAGE_ESSL});
        std::set<std::string> seen;
        for (const vnr_list_pipeline& pipeline : steady.pipelines()) {
            EXPECT_THAT(text_of(pipeline.vertex_shader), testing::Not(HasSubstr("mediump")));
            if (text_of(pipeline.shader).find("mediump") != std::string::npos && seen.insert(pipeline.name).second) {
                const PrecisionReport report = follow_essl(text_of(pipeline.shader), "frag");
                EXPECT_THAT(report.faults, IsEmpty()) << id << ", " << pipeline.name;
                EXPECT_GT(report.narrow_values, 0U);
                EXPECT_GT(report.exact_fetches, 0U);
            }
        }
        EXPECT_FALSE(seen.empty());
    }
}

TEST(EsslPrecision, APlantedFaultIsFound) {
    vnr_context_desc desc = reaching_every_pass({vnr_upscaler_find("fast"), VNR_STAGE_FRAGMENT}, VNR_FETCH_PLAIN);
    desc.max_render_size = {32, 32};
    const SteadyList steady(desc, {}, {.language = VNR_LANGUAGE_ESSL});
    const std::string guide(text_of(steady.pipeline_of(0).shader));
    for (const auto& [sound, faulty] : {std::pair{"in vec2 vnr_varying_0", "in mediump vec2 vnr_varying_0"},
                                        {"highp sampler2D depth_image", "mediump sampler2D depth_image"},
                                        {"highp sampler2D motion_image", "sampler2D motion_image"},
                                        {"vec4 place_to_history", "mediump vec4 place_to_history"},
                                        {"    vec2 _", "    mediump vec2 _"},
                                        {"precision highp float", "precision mediump float"}}) {
        EXPECT_FALSE(follow_essl(replaced(guide, sound, faulty), "frag").faults.empty()) << faulty;
    }
}

TEST(ModulePrecision, APositionThatPassesThroughAHalfIsFound) {
    const std::string shader = R"(#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
        layout(binding = 1) uniform sampler2D image;
        layout(location = 0) out vec4 color;
        struct Pair { vec2 position; vec2 weight; };
        void main() {
            Pair pair = Pair(gl_FragCoord.xy, fract(gl_FragCoord.xy));
            color = textureLod(image, vec2(f16vec2(pair.MEMBER)) + pair.position, 0.0);
        })";
    const auto faults_with = [&](const char* member) {
        return follow_precision(run_glslang(replaced(shader, "MEMBER", member), "a.frag", "-V -o out.spv"), {}).faults;
    };
    EXPECT_THAT(faults_with("position"), testing::Contains(HasSubstr("holds a position")));
    EXPECT_THAT(faults_with("weight"), IsEmpty());
}

}  // namespace
}  // namespace vernier::tests
