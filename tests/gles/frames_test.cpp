// What is GL's own in the picture: its conventions, framebuffers, lesser devices, the hook and the helpers.
#include <algorithm>
#include <cmath>
#include <glm/vec4.hpp>

#include "gles/view.hpp"
#ifdef VERNIER_HAS_EXAMPLE
#include "gles/upscaling.hpp"
#endif

namespace vernier::tests {
namespace {

using FramesTest = GlesTest;

constexpr int kSettled = 16;  // frames

double error_of(View& view) { return mean_difference(view.play(kSettled), view.truth(kSettled - 1)); }

TEST_F(FramesTest, TheDefaultsAreGlsOwnOriginAndDepthRange) {
    View plain;
    const double error = error_of(plain);
    View bilinear("bilinear");
    EXPECT_LT(error, 0.85 * error_of(bilinear));

    View upside_down;
    upside_down.desc.conventions.y_axis = VNR_Y_UP;
    EXPECT_LT(error, 0.8 * error_of(upside_down));

    View zero_to_one;
    zero_to_one.gl_desc.clip_depth = zero_to_one.projection_depth = VNR_GL_ZERO_TO_ONE;
    EXPECT_LT(mean_difference(zero_to_one.play(kSettled), plain.read()), 0.05);
}

TEST_F(FramesTest, CameraMotionIsThePanInEitherDepthRangeAndStage) {
    for (const vnr_gl_clip_depth range : {VNR_GL_NEGATIVE_ONE_TO_ONE, VNR_GL_ZERO_TO_ONE}) {
        View view;
        view.gl_desc = {.output_format = GL_RG16F, .clip_depth = range};
        view.projection_depth = range;
        const bool computes = range == VNR_GL_ZERO_TO_ONE && view.has(VNR_GL_IMAGE_FORMATS) && view.has(VNR_GL_COMPUTE);
        view.desc.options.stage = computes ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
        view.gl_frame.output = make_texture(GL_RG16F, View::kRender);
        check(view.create(vnr_gl_camera_motion_create));
        for (const int index : {0, 1}) {
            view.prepare(index);
            check(view.record());
        }
        glm::vec4 motion{};
        make_framebuffer(view.gl_frame.output.texture);
        glReadPixels(5, 20, 1, 1, GL_RGBA, GL_FLOAT, &motion);
        EXPECT_NEAR(motion.x, View::kPan.x / 2, 1e-3);  // in render pixels
        EXPECT_NEAR(motion.y, View::kPan.y / 2, 1e-3);
    }
}

TEST_F(FramesTest, TheReactiveMaskIsTheShareOfLightThatChanged) {
    View view;
    view.gl_desc.output_format = GL_R8;
    view.gl_frame.output = make_texture(GL_R8, View::kRender);
    check(view.create(vnr_gl_reactive_mask_create));
    const auto flat = [](float value) {
        return make_texture(GL_RGBA16F, View::kRender,
                            std::vector(4 * View::kRender.width * View::kRender.height, value).data());
    };
    const auto mask = [&] {
        check(view.record());
        return read_framebuffer(make_framebuffer(view.gl_frame.output.texture), View::kRender).back()[0];
    };
    view.gl_frame.color = flat(0.6F);
    EXPECT_EQ(mask(), 0);
    view.gl_frame.opaque_color = flat(0.8F);
    EXPECT_NEAR(mask(), 255 * 0.25, 1);
}

TEST_F(FramesTest, AFramebufferGetsWhatATextureWouldAndNothingOutsideTheRectangle) {
    constexpr vnr_size kWindow{80, 60};
    constexpr vnr_offset kCorner{11, 5};
    constexpr std::array<uint8_t, 4> kMagenta{255, 0, 255, 0};
    gl_->resize_default_framebuffer(kWindow.width, kWindow.height);
    const GLuint hosts = make_framebuffer(make_texture(GL_RGBA8, kWindow).texture);
    for (const auto& [upscaler, framebuffer] : {std::pair{"fast", 0U}, {"fast", hosts}, {"spatial", 0U}}) {
        View texture(upscaler);
        View window(upscaler);
        for (View* view : {&texture, &window}) {
            view->desc.options.sharpen = true;
            view->frame.sharpness = 0.5F;
        }
        texture.desc.options.output = VNR_OUTPUT_OFF_SCREEN;
        window.gl_desc.output_to_framebuffer = true;
        window.desc.max_output_offset = kCorner;
        window.gl_frame = {.output = {.size = kWindow, .offset = kCorner}, .framebuffer = framebuffer};
        fill_framebuffer(framebuffer, 1, 0, 1, 0);
        EXPECT_LT(mean_difference(window.play(), texture.play()), 0.05) << upscaler;
        EXPECT_EQ(std::ranges::count(read_framebuffer(framebuffer, kWindow), kMagenta),
                  kWindow.width * kWindow.height - View::kDisplay.width * View::kDisplay.height);
    }
}

TEST_F(FramesTest, UntouchedAlphaSurvivesInEitherStage) {
    for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
        View view("bilinear");
        if (stage == VNR_STAGE_COMPUTE && !view.has(VNR_GL_COMPUTE)) {
            continue;
        }
        view.desc.options = {.stage = stage, .alpha = VNR_ALPHA_UNTOUCHED};
        check(view.create());
        fill_framebuffer(make_framebuffer(view.gl_frame.output.texture), 0, 0, 0, 0.2F);
        const Pixels pixels = view.play(1);
        EXPECT_TRUE(std::ranges::all_of(pixels, [](const auto& pixel) { return pixel[3] == 51; })) << stage;
        EXPECT_LT(mean_difference(pixels, View("bilinear").play(1)), 0.05);
    }
}

TEST_F(FramesTest, AnSrgbOutputIsEncoded) {
    View srgb("bilinear");
    srgb.gl_desc.output_format = GL_SRGB8_ALPHA8;
    const double linear = View("bilinear").play(1)[100][2] / 255.0;
    EXPECT_NEAR(srgb.play(1)[100][2], 255 * (1.055 * std::pow(linear, 1 / 2.4) - 0.055), 2);
}

// On a driver that says that it has no float targets, and is then never asked for one.
TEST_F(FramesTest, EveryUpscalerGivesTheSamePictureWithoutFloatTargets) {
    if (tested_api() != GlApi::kEs30 || GLAD_GL_ES_VERSION_3_2 != 0) {
        GTEST_SKIP() << "Float targets are in this version's core.";
    }
    for (const vnr_upscaler* upscaler : upscalers()) {
        if (!std::string_view(upscaler->id).starts_with("vernier.") || upscaler->takes_weights) {
            continue;
        }
        const auto play = [&] {
            View view(upscaler->id);
            view.desc.conventions.color = VNR_COLOR_HDR;
            view.frame.exposure = 0;  // metered, in a 32-bit image
            view.desc.options.alpha = upscaler->upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE;
            return view.play(8);
        };
        Spy::replacements.clear();
        const Pixels expected = play();
        Spy::hide_extensions("color_buffer");
        Spy::replace(
            "glTexStorage2D", +[](GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
                EXPECT_EQ(std::ranges::count(std::array{GL_R16F, GL_RG16F, GL_RGBA16F, GL_R32F, GL_RGBA32F}, format),
                          0);
                glTexStorage2D(target, levels, format, width, height);
            });
        EXPECT_LT(mean_difference(play(), expected), 0.25) << upscaler->id;
    }
}

TEST_F(FramesTest, ComputeGivesThePictureOfDrawsEvenWithFewImageFormatsAndWhenFramesAlternate) {
    if (!View().has(VNR_GL_COMPUTE)) {
        GTEST_SKIP() << "This version has no compute.";
    }
    const Pixels drawn = View().play(8);
    for (const uint32_t disabled : {0U, uint32_t{VNR_GL_IMAGE_FORMATS}}) {
        View view;
        view.device_desc.disabled_features = disabled;
        vnr_options compute = view.desc.options;
        compute.stage = VNR_STAGE_COMPUTE;
        view.desc.other_options = &compute;
        view.desc.other_option_count = 1;
        view.gl_frame.output_barriers = GL_FRAMEBUFFER_BARRIER_BIT;
        const auto alternate = [&] { view.frame.options = view.frame.options == nullptr ? &compute : nullptr; };
        EXPECT_LT(mean_difference(view.play(8, alternate), drawn), 0.5) << disabled;
        EXPECT_LT(mean_difference(view.play(8, [&] { view.frame.options = &compute; }), drawn), 0.5) << disabled;
    }
}

// Unlike the ten-bit history that it stands for, an RGBA16F one can hold a NaN before its first frame.
TEST_F(FramesTest, AWidenedHistoryMayStartWithAnything) {
    if (!View().has(VNR_GL_COMPUTE) || is_desktop()) {
        GTEST_SKIP() << "Only compute on OpenGL ES needs it.";
    }
    for (const char* upscaler : {"fast", "quality", "sgsr2"}) {
        const auto play = [&](float stale) {
            static float value = 0;
            value = stale;
            Spy::replace(
                "glTexStorage2D", +[](GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
                    glTexStorage2D(target, levels, format, width, height);
                    if (format == GL_RGBA16F) {
                        glTexSubImage2D(target, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT,
                                        std::vector(4 * width * height, value).data());
                    }
                });
            View view(upscaler);
            view.device_desc.disabled_features = VNR_GL_IMAGE_FORMATS;
            view.desc.options.stage = VNR_STAGE_COMPUTE;
            return view.play(2);
        };
        EXPECT_EQ(mean_difference(play(NAN), play(0)), 0) << upscaler;
    }
}

TEST_F(FramesTest, TheHookSeesItsConstantsItsTextureAndThePixelAndStaysOutOfTheHistory) {
    View view;
    view.gl_desc.output_hook = {.source = R"(
        layout(std140) uniform vnr_hook_constants { float gain; };
        uniform sampler2D tint;
        vec4 vnr_output_hook(vec4 color, ivec2 pixel) {
            return vec4(color.r * gain, texelFetch(tint, ivec2(0), 0).g, float(pixel.y) / 255.0, color.a);
        })",
                                .constant_bytes = sizeof(float),
                                .samplers = {nullptr, "tint"}};
    const float gain = 0.5F;
    view.gl_frame.hook_constants = &gain;
    glActiveTexture(GL_TEXTURE0 + VNR_GL_FIRST_HOOK_UNIT + 1);
    make_texture(GL_RGBA16F, {1, 1}, std::array{0.0F, 0.2F, 0.0F, 0.0F}.data());
    glActiveTexture(GL_TEXTURE0);

    Pixels expected = View().play();
    for (size_t index = 0; index < expected.size(); ++index) {
        expected[index] = {static_cast<uint8_t>(expected[index][0] / 2), 51,
                           static_cast<uint8_t>(index / View::kDisplay.width)};
    }
    EXPECT_LT(mean_difference(view.play(), expected), 0.2);
}

TEST_F(FramesTest, AResizedContextIsLikeANewOne) {
    for (const bool skip_state_restore : {false, true}) {
        View resized;
        resized.gl_desc.skip_state_restore = skip_state_restore;
        resized.play();
        View fresh;
        fresh.desc.display_size = fresh.desc.max_render_size = {72, 50};  // which reaches the single pass
        resized.desc = fresh.desc;
        check(vnr_gl_context_resize(resized.context.get(), &resized.desc, &resized.gl_desc));
        resized.gl_frame.output = make_texture(GL_RGBA8, fresh.desc.display_size);
        const Pixels pixels = resized.play();
        EXPECT_EQ(pixels, fresh.play());
    }
}

#ifdef VERNIER_HAS_EXAMPLE
// Here GL itself rasterises the inputs, so it is GL's conventions that are tried, not our idea of them.
TEST_F(FramesTest, TheExampleIsNearerToANativePictureThanASpatialUpscaleIs) {
    if (is_desktop()) {
        GTEST_SKIP() << "The example's own shaders are for OpenGL ES.";
    }
    constexpr vnr_size kScreen{256, 144};
    gl_->resize_default_framebuffer(kScreen.width, kScreen.height);
    const auto play = [&](const vnr_context_desc& desc) {
        gles_example::ProgramCache cache;
        const gles_example::Game game(desc.max_render_size.width, desc.max_render_size.height);
        gles_example::Upscaling upscaling(desc, cache);
        for (uint32_t index = desc.upscaler->temporal ? 0 : kSettled; index <= kSettled; ++index) {
            upscaling.draw_frame(game, index);
        }
        return read_framebuffer(0, kScreen);
    };
    const vnr_context_desc desc = gles_example::describe_context(kScreen);
    vnr_context_desc spatial = desc;
    spatial.upscaler = vnr_upscaler_find("spatial");
    vnr_context_desc native = spatial;
    native.max_render_size = kScreen;
    vnr_context_desc upside_down = desc;
    upside_down.conventions.y_axis = VNR_Y_UP;

    const Pixels reference = play(native);
    const double error = mean_difference(play(desc), reference);
    EXPECT_LT(error, 0.85 * mean_difference(play(spatial), reference));
    EXPECT_LT(error, 0.95 * mean_difference(play(upside_down), reference));
}
#endif

}  // namespace
}  // namespace vernier::tests
