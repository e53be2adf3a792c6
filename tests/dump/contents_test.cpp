// What a dump holds, and that it replays and checks.
#include <numeric>
#include <random>

#include "dump_test.hpp"
#include "support/weights_file.hpp"

namespace vernier::tests {
namespace {

constexpr vnr_conventions kReversed = {.depth = VNR_DEPTH_REVERSED};

std::vector<HostStyle> styles() {
    const vnr_stage stage = has_compute() ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
    return {
        {.conventions = {VNR_COLOR_TONE_MAPPED, VNR_DEPTH_REVERSED, VNR_Y_DOWN, VNR_MOTION_IN_NDC, {-1, 1}, 1},
         .options = {.motion = VNR_MOTION_OBJECTS, .sharpen = true},
         .color = "GL_SRGB8_ALPHA8",
         .output = "GL_SRGB8_ALPHA8",
         .depth_stencil = true,
         .offset = {5, 3}},
        {.upscaler = "quality",
         .conventions = {.depth = VNR_DEPTH_REVERSED,
                         .y_axis = VNR_Y_UP,
                         .motion_units = VNR_MOTION_IN_UV,
                         .motion_jittered = true},
         .options = {.stage = stage,
                     .motion = VNR_MOTION_IMAGE,
                     .alpha = VNR_ALPHA_UPSCALED,
                     .precision = VNR_PRECISION_FP16,
                     .reactive_mask = true,
                     .exposure_image = true},
         .color = "GL_R11F_G11F_B10F",
         .motion = "GL_RG32F",
         .pre_exposure = 8},
        {.options = {.alpha = VNR_ALPHA_UNTOUCHED},
         .color = "GL_RGB9_E5",
         .output = "GL_RGB10_A2",
         .camera_relative = true},
        {.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_at_display_size = true}, .output = "GL_RGB565"},
    };
}

class DumpStyles : public Dumps, public testing::WithParamInterface<size_t> {};
INSTANTIATE_TEST_SUITE_P(Each, DumpStyles, testing::Range<size_t>(0, styles().size()));

TEST_P(DumpStyles, HoldsWhatTheScreenShowedReplaysAndChecksClean) {
    clip_ = film_yard({.changing_size = GetParam() == 1});
    const size_t frames = clip_.images.size();
    Host host = host_of(styles()[GetParam()]);
    host.play(frames);  // A history that the dump must not depend on.
    ASSERT_EQ(start(host.context(), frames), VNR_OK) << vnr_error_message();
    host.play(frames);
    const std::vector<std::byte> shown = host.read_output();
    play_until(host, [](const vnr_dump_status& status) { return !status.running; });
    ASSERT_EQ(status_of(host).result, VNR_OK) << status_of(host).message;

    const Sequence dump = read_sequence(folder_ / "dump");
    ASSERT_EQ(dump.frames.size(), frames);
    write_replayed_output(folder_ / "shown.exr", *dump.dump, dump.dump->options[0].alpha, dump.display_size, shown);
    EXPECT_TRUE(contents_of(folder_ / "shown.exr") == contents_of(dump.folder / dump.frames.back().files.output));
    expect_replay(dump.folder, frames);

    // Read as a plain sequence, it is the clip again.
    const FrameParameters& parameters = dump.frames[2].parameters;
    EXPECT_EQ(parameters.jitter, clip_.sequence.frames[2].parameters.jitter);
    EXPECT_EQ(parameters.projection, clip_.sequence.frames[2].parameters.projection);
    EXPECT_EQ(parameters.exposure, dump.tone_mapped ? 1 : 0.5F / styles()[GetParam()].pre_exposure);
    const FrameImages images = read_frame_images(dump, 2);
    EXPECT_TRUE(images.depth == clip_.images[2].depth);
    for (size_t axis = 0; axis < 2 && !images.motion.empty(); ++axis)
        EXPECT_NEAR(images.motion.at(150, 80, axis), clip_.images[2].motion.at(150, 80, axis), 0.01);
    const Outcome outcome = run("check dump --no-html");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, testing::ContainsRegex("Passed.*jitter:.*matrices:.*output:"));
}

TEST_F(Dumps, KeepsEveryBitOfEachFormat) {
    constexpr vnr_size kSize = {45, 31};
    const vnr_context_desc desc = {.upscaler = vnr_upscaler_find("bilinear"), .display_size = kSize};
    const auto context = device_->create_context(desc, Format::kRgba8);
    const auto output = device_->create_texture({Format::kRgba8, {kSize.width, kSize.height}, output_use(desc)});
    std::mt19937 random(1);
    for (const char* format : {"GL_RGBA8", "GL_SRGB8_ALPHA8", "GL_RGB10_A2", "GL_RGB565", "GL_RGBA16", "GL_RGBA16F",
                               "GL_RGBA32F", "GL_R11F_G11F_B10F", "GL_RGB9_E5"}) {
        const TexelLayout layout = replay_layout(kDumpedColor, format);
        if (!device_->has(format_of(layout))) continue;
        // From 0 to 1, or from far below the smallest half to beyond the largest.
        const bool is_fixed = layout.encoding == Encoding::kUnorm || layout.encoding == Encoding::kSrgb;
        const auto value = [&] {
            const float share = std::uniform_real_distribution<float>()(random);
            return is_fixed ? share : std::exp2(44 * share - 27);
        };
        std::vector<std::byte> texels(size_t{kSize.width} * kSize.height * layout.texel_bytes());
        for (size_t at = 0; at < texels.size(); at += layout.texel_bytes())
            pack_texel({at == 0 ? NAN : value(), is_fixed ? value() : -value(), value(), value()}, layout, &texels[at]);
        const auto color = device_->create_texture({format_of(layout), {kSize.width, kSize.height}});
        color->upload(texels);

        ASSERT_EQ(start(context->handle(), 1, format), VNR_OK);
        context->record({}, {.color = {color.get()}, .output = {output.get()}});
        device_->finish();
        ASSERT_EQ(vnr_dump_finish(context->handle()), VNR_OK);
        EXPECT_TRUE(read_host_image(read_sequence(folder_ / format), 0, kDumpedColor) == texels) << format;
    }
}

// Threads share the copying of a frame this large.
TEST_F(Dumps, KeepsEveryByteOfSeventeenMebibytes) {
    constexpr Size kSize = {1100, 1020};
    const vnr_context_desc desc = {.upscaler = vnr_upscaler_find("bilinear"),
                                   .display_size = {kSize.width, kSize.height}};
    const auto context = device_->create_context(desc, Format::kRgba8);
    const auto output = device_->create_texture({Format::kRgba8, kSize, output_use(desc)});
    const auto color = device_->create_texture({Format::kRgba32f, kSize});
    Image<float, 4> counting(kSize);
    std::iota(counting.values().begin(), counting.values().end(), 1.0F);
    color->upload(counting.bytes());

    ASSERT_EQ(start(context->handle(), 1), VNR_OK);
    context->record({}, {.color = {color.get()}, .output = {output.get()}});
    device_->finish();
    ASSERT_EQ(vnr_dump_finish(context->handle()), VNR_OK);
    const Sequence dump = read_sequence(folder_ / "dump");
    EXPECT_TRUE(std::ranges::equal(read_host_image(dump, 0, kDumpedColor), counting.bytes()));
}

TEST_F(Dumps, TheCheckerNamesAHostsMistakesInItsOwnTerms) {
    struct Case {
        HostStyle style;
        const char* causes;
        const char* change;
    };
    const Case cases[] = {
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.motion_units = VNR_MOTION_IN_UV; }},
         "motion_in_pixels",
         "Set conventions.motion_units to VNR_MOTION_IN_PIXELS."},
        {{.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_units = VNR_MOTION_IN_NDC, .motion_scale = {-1, -1}},
          .declare = [](vnr_context_desc& desc) { desc.conventions = kReversed; }},
         "motion_in_ndc",
         "to VNR_MOTION_IN_NDC, and conventions.motion_scale to (-1, -1)."},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.motion_jittered = true; }},
         "motion_lacks_jitter",
         "Set conventions.motion_jittered to false."},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.y_axis = VNR_Y_UP; }},
         "upside_down",
         "Set conventions.y_axis to VNR_Y_DOWN"},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.depth = VNR_DEPTH_STANDARD; }},
         "depth_reversed",
         "Set conventions.depth to VNR_DEPTH_REVERSED."},
        {{.give =
              [](size_t, vnr_frame& frame) {
                  frame = {frame.render_size, {}, {frame.jitter.x, -frame.jitter.y}};
              }},
         "jitter_flipped_y",
         "Negate jitter y."},
        {{.give =
              [](size_t, vnr_frame& frame) {
                  frame.jitter = {2 * frame.jitter.x, 2 * frame.jitter.y};
              }},
         "jitter_scaled frames_refused",
         "Multiply the declared jitter by about 0.5."},
        {{.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_sentinel = 512},
          .options = {.motion = VNR_MOTION_OBJECTS},
          .declare =
              [](vnr_context_desc& desc) {
                  desc.conventions.motion_scale = {1, -1};
              }},
         "motion_flipped_y",
         "Set conventions.motion_scale to (1, 1)."},
        {{.declare = [](vnr_context_desc& desc) { desc.conventions.color = VNR_COLOR_TONE_MAPPED; }},
         "color_not_tone_mapped",
         "VNR_COLOR_HDR"},
        {kCheapest, "jitter_left_on", "Draw without jitter"},
    };
    for (const Case& each : cases) {
        const checker::Report report = report_on(dump_all(each.style));
        EXPECT_EQ(causes_of(report), each.causes);
        EXPECT_THAT(checker::to_text(report), HasSubstr(each.change));
    }
}

TEST_F(Dumps, KeepsRefusedFramesAndReplaysTheRest) {
    const Sequence dump = dump_all({.conventions = {.depth = VNR_DEPTH_REVERSED, .motion_jittered = true},
                                    .give = [](size_t index, vnr_frame& frame) {
                                        if (index == 0) frame.jitter.x = NAN;
                                        if (index == 3) frame.exposure = -INFINITY;
                                        frame.reset = index == 6;
                                    }});
    // Jitter is taken out of motion as the library does it, which never saw a refused frame.
    const auto bias = [&](size_t frame) { return motion_decoding(*dump.dump, frame, dump.dump->conventions).bias[0]; };
    const auto jitter = [&](size_t frame) { return dump.dump->frames[frame].given.jitter.x; };
    EXPECT_EQ(bias(1), 0);
    EXPECT_NEAR(bias(4), jitter(4) - jitter(2), 1e-5);
    EXPECT_EQ(bias(6), 0);
    EXPECT_TRUE(std::isnan(dump.dump->frames[0].given.jitter.x));
    EXPECT_EQ(dump.dump->frames[3].given.exposure, -INFINITY);
    EXPECT_THAT(dump.dump->frames[3].refusal, HasSubstr("exposure is -inf"));
    expect_replay(dump.folder, 6);
    EXPECT_TRUE(report_on(dump).found("frames_refused"));
    EXPECT_EQ(run("upscale dump other --upscaler bilinear").status, 0);
    EXPECT_THAT(run("verify dump other").output, HasSubstr("Different"));
    expect_refusal("upscale dump dump/output", "would replace");
}

TEST_F(Dumps, TakesTheFormThatTheGamesOutputCallsFor) {
    clip_.sequence.display_size = clip_.sequence.frames[0].parameters.render_size;
    clip_.images.resize(2);
    const auto second_output = [&](const HostStyle& style, bool replay = true) {
        const Sequence dump = dump_all(style);
        if (replay) expect_replay(dump.folder, 2);
        return contents_of(dump.folder / dump.frames[1].files.output);
    };
    const std::string off_screen =
        second_output({.options = {.motion = VNR_MOTION_IMAGE, .output = VNR_OUTPUT_OFF_SCREEN}}, false);
    EXPECT_FALSE(second_output({}, false) == off_screen);
    EXPECT_TRUE(second_output({.in_place = [](size_t index) { return index == 1; }}) == off_screen);
    if (!on_vulkan()) {
        EXPECT_TRUE(second_output({.to_framebuffer = true}) == off_screen);
    }
}

TEST_F(Dumps, KeepTheHostsWeightsForTheReplay) {
    if (!on_vulkan()) {
        GTEST_SKIP() << "only Vulkan runs a network";
    }
    static const std::string kWeights = altered_weights();
    const Sequence dump = dump_all({.upscaler = "neural",
                                    .options = {.stage = VNR_STAGE_COMPUTE, .motion = VNR_MOTION_IMAGE},
                                    .declare = [](vnr_context_desc& desc) { give_weights(desc, kWeights); }});
    EXPECT_EQ(dump.dump->inference, VNR_INFERENCE_FP32);
    EXPECT_TRUE(contents_of(dump.folder / kDumpedWeightsName) == kWeights);
    expect_replay(dump.folder, dump.frames.size());
    fs::remove(dump.folder / kDumpedWeightsName);
    expect_refusal("upscale dump again", kDumpedWeightsName);
}

}  // namespace
}  // namespace vernier::tests
