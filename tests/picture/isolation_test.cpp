// A picture depends on its own context's inputs, and on nothing else that is on the device.
#include "core/averager.hpp"
#include "picture/picture_test.hpp"
#include "picture/poisoned_context.hpp"
#include "runner/describe.hpp"
#include "support/long_runs.hpp"

namespace vernier::tests {
namespace {

// A few frames that reach most of an upscaler's forms, to run again and again. None is a reset.
class Rerun {
public:
    explicit Rerun(const Form& form)
        : lean_{.stage = form.stage},
          full_{.stage = form.stage,
                .motion = VNR_MOTION_OBJECTS,
                .alpha = form.upscaler->upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE,
                .output = VNR_OUTPUT_OFF_SCREEN,
                .reactive_mask = true,
                .sharpen = form.upscaler->can_sharpen},
          desc_{
              .upscaler = form.upscaler,
              .display_size = {from_environment("VERNIER_TEST_WIDTH", 96), from_environment("VERNIER_TEST_HEIGHT", 64)},
              .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE, .y_axis = VNR_Y_UP},
              .options = full_,
              .other_options = &lean_,
              .other_option_count = 1,
              // OpenGL must be right even when the GPU is further behind than the host said.
              .frames_in_flight = on_vulkan() ? kFrames : 1U,
              .inference = tested_inference()} {
        TestScene scene = busy_scene();
        scene.display = tools::from_api(desc_.display_size);
        scene.ratio = [](int frame) { return std::array{2.0F, 1.5F, 1.0F, 3.0F, 1.0F, 1.7F}[frame]; };
        scene.clock = [](int frame) { return std::max(frame - 1, 0); };
        for (uint32_t index = 0; index < kFrames; ++index) {
            Input& input = inputs_.emplace_back(scene.input(static_cast<int>(index), desc_));
            input.frame.reset = false;
            if (index < kFrames / 2) {
                input.frame.options = &lean_;
            } else {
                input.images.reactive = tools::MaskImage(input.images.color.size(), 0.25F);
                input.frame.exposure = 0;
                input.frame.sharpness = full_.sharpen ? 0.5F : 0.0F;
            }
        }
    }

    // How many pictures of later runs differ from the first run's. That one starts from zeros and waits for each
    // frame. The others start from other poisons, as new or with a reset in turn, and submit their frames together.
    int count_differences(Device& device, vnr_precision precision, uint32_t runs) {
        desc_.options.precision = lean_.precision = precision;
        PoisonedContext context(device, desc_);
        std::vector<tools::InputTextures> textures;
        std::vector<std::unique_ptr<tools::Texture>> outputs;
        const Size display = tools::from_api(desc_.display_size);
        for (const Input& input : inputs_) {
            textures.emplace_back(device).upload(input.images, desc_, input.frame);
            outputs.push_back(device.create_texture({Format::kRgba16f, display, output_use(desc_)}));
        }
        Clip first(kFrames, ColorImage(display));
        ColorImage picture(display);
        int differences = 0;
        for (uint32_t run = 0; run < runs; ++run) {
            // Each holds another frame's picture, so a pixel that is not written shows.
            std::ranges::rotate(outputs, outputs.begin() + 1);
            const bool resets = run % 2 == 0;
            if (!resets) {
                context.resize(desc_);
            }
            context.poison(run);
            for (uint32_t index = 0; index < kFrames; ++index) {
                vnr_frame frame = inputs_[index].frame;
                frame.reset = index == 0 && resets;
                FrameTextures images = textures[index].textures();
                images.output = {outputs[index].get()};
                context.record(frame, images);
                if (run == 0) {
                    outputs[index]->read_back(first[index].bytes());
                }
            }
            for (uint32_t index = 0; run > 0 && index < kFrames; ++index) {
                outputs[index]->read_back(picture.bytes());
                differences += same_bytes(picture, first[index]) ? 0 : 1;
            }
        }
        EXPECT_FALSE(same_bytes(first[0], first[kFrames - 1]));
        return differences;
    }

private:
    static constexpr uint32_t kFrames = 6;

    vnr_options lean_;
    vnr_options full_;
    vnr_context_desc desc_;
    std::vector<Input> inputs_;
};

class Poison : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, Poison, testing::ValuesIn(all_forms()), testing::PrintToStringParamName());

TEST_P(Poison, ChangesNoByteOfAnyRun) {
    Rerun rerun(GetParam());
    const uint32_t runs = run_count(3);
    EXPECT_EQ(rerun.count_differences(device_, VNR_PRECISION_FP32, runs), 0) << "fp32";
    if (!is_long_run() || is_rival(*desc_.upscaler) || desc_.upscaler->takes_weights) {  // which ignore the option
        return;
    }
    EXPECT_EQ(rerun.count_differences(device_, VNR_PRECISION_FP16, runs), 0) << "mediump";
    if (const std::unique_ptr<Device> device = open_float16_device()) {
        EXPECT_EQ(rerun.count_differences(*device, VNR_PRECISION_FP16, runs), 0) << "float16_t";
    }
}

// Alpha's history is a float image, and a filter's weight of 0 does not keep out a NaN beside the picture.
TEST_P(TrainedUpscaler, UpscalesAlphaOnePixelAcrossWhateverLiesBesideIt) {
    constexpr Size kDisplay{1, 32};
    TestScene scene;
    scene.display = kDisplay;
    desc_.options.alpha = VNR_ALPHA_UPSCALED;
    PoisonedContext context(device_, desc_);
    tools::InputTextures inputs(device_);
    const HostImage output(device_, Format::kRgba16f, kDisplay, output_use(desc_));
    const auto picture_after = [&](uint32_t poison) {
        context.poison(poison);
        for (int index = 0; index < 4; ++index) {
            Input input = scene.input(index, desc_);
            for_each_pixel(input.images.color.size(),
                           [&](uint32_t x, uint32_t y) { input.images.color.at(x, y, 3) = y % 3 == 0 ? 1.0F : 0.0F; });
            inputs.upload(input.images, desc_, input.frame);
            FrameTextures textures = inputs.textures();
            textures.output = output.describe();
            context.record(input.frame, textures);
        }
        return output.picture();
    };
    EXPECT_TRUE(same_bytes(picture_after(0), picture_after(1)));
}

// A driver may clear an image that starts in VK_IMAGE_LAYOUT_UNDEFINED. The test above then finds races alone.
TEST(PoisonControl, ShowsInAnUpscalerThatReadsHistoryAfterAReset) {
    if (!on_vulkan()) {
        GTEST_SKIP() << "only Vulkan runs a user's upscaler";
    }
    Averager careless;
    static const vnr_planner careful_plan = careless.desc.plan;
    careless.desc.plan = [](void* user, const vnr_custom_frame* frame, void* constants, vnr_size* work) {
        vnr_custom_frame later = *frame;
        ++later.frames_since_reset;
        careful_plan(user, &later, constants, work);
    };
    const vnr_upscaler* upscaler = careless.add();
    const std::unique_ptr<Device> device = tools::open_device(test_device_options());
    for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
        EXPECT_GT(Rerun({upscaler, stage}).count_differences(*device, VNR_PRECISION_FP32, 2), 0) << stage;
    }
}

// A context whose frames wait in the device's batch until the test asks for a picture.
class View {
public:
    View(Device& device, const vnr_context_desc& desc)
        : desc_(desc),
          context_(device.create_context(with_tested_weights(desc), Format::kRgba16f)),
          inputs_(device),
          output_(device, Format::kRgba16f, tools::from_api(desc.display_size), output_use(desc)) {}

    void record(const Input& input) {
        inputs_.upload(input.images, desc_, input.frame);
        FrameTextures textures = inputs_.textures();
        textures.output = output_.describe();
        context_->record(input.frame, textures);
    }

    [[nodiscard]] ColorImage picture() const { return output_.picture(); }

private:
    vnr_context_desc desc_;
    std::unique_ptr<tools::Context> context_;
    tools::InputTextures inputs_;
    HostImage output_;
};

TEST_P(EveryUpscaler, TwoContextsInOneCommandBufferEachEqualTheirSoloRun) {
    constexpr int kFrames = 4;
    const TestScene left_scene = busy_scene();
    const TestScene right_scene{.ratio = [](int /*frame*/) { return 1.5F; }, .pan = {-1.2F, 0.3F}};
    View left(device_, desc_);
    View right(device_, desc_);
    for (int frame = 0; frame < kFrames; ++frame) {
        left.record(left_scene.input(frame, desc_));
        right.record(right_scene.input(frame, desc_));
        device_.finish();
    }
    Player solo(device_, desc_);
    EXPECT_TRUE(left.picture() == solo.play(left_scene, kFrames).back());
    EXPECT_TRUE(right.picture() == solo.play(right_scene, kFrames).back());
}

}  // namespace
}  // namespace vernier::tests
