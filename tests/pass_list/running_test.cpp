// The example runs pass lists, from SPIR-V and from HLSL, and must give the picture of the Vulkan backend.
#include <glm/gtc/packing.hpp>
#include <map>
#include <random>

#include "core/forms.hpp"
#include "core/steady_list.hpp"
#include "gpu/commands.hpp"
#include "listed_upscaler.hpp"
#include "pass_list/glslang.hpp"
#include "scene.hpp"
#include "support/long_runs.hpp"
#include "vernier/vulkan.h"

namespace vernier::tests {
namespace {

namespace gpu = tools::gpu;

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkFormat kOutputFormat = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr vnr_size kRenderSize{48, 27};
constexpr uint32_t kFrames = 5;
constexpr uint32_t kFirstStorageBinding = 16;
// Root mean squares, of a picture whose own is about 0.5. Compilers may fuse multiplies and adds differently, and a
// last bit can tip the rounding of the history.
constexpr double kFullTolerance = 0.0005;
constexpr double kHalfTolerance = 0.002;

// As Direct3D would run it: with y flipped, and min and max that drop a NaN. min16float becomes mediump.
std::vector<uint32_t> compile_hlsl(const vnr_code& code, VkShaderStageFlagBits stage) {
    static std::map<std::string, std::vector<uint32_t>> compiled;
    std::vector<uint32_t>& words = compiled[std::string(text_of(code))];
    if (words.empty()) {
        const bool vertex = stage == VK_SHADER_STAGE_VERTEX_BIT;
        const std::string name = vertex ? "vert" : stage == VK_SHADER_STAGE_FRAGMENT_BIT ? "frag" : "comp";
        // Vulkan must be told the format of an image that is read.
        std::string text(text_of(code));
        if (const size_t at = text.find("RWTexture2D<float4> output_target"); at != std::string::npos) {
            text.insert(at, "[[spv::format_rgba16f]] ");
        }
        const std::string shift = std::to_string(kFirstStorageBinding);
        words = run_glslang(text, "pass." + name + ".hlsl",
                            "-V --target-env vulkan1.1 -e main -o out.spv --nan-clamp --invert-y --no-storage-format "
                            "--shift-image-binding " +
                                shift + " --shift-ssbo-binding " + shift);
    }
    return words;
}

// glslang drops a fragment shader's input once a switch has made it dead.
void fail_unless_about_unread_varyings(std::string_view message) {
    EXPECT_THAT(message, testing::HasSubstr("which is not consumed by fragment shader"));
}

class Running : public testing::TestWithParam<Form> {
protected:
    Running() {
        desc_.options.stage = GetParam().stage;
        inputs_[VNR_IMAGE_COLOR] = &game_.color;
        inputs_[VNR_IMAGE_DEPTH] = &game_.depth;
        inputs_[VNR_IMAGE_MOTION] = &game_.motion;
    }

    // From 0 to 1, and the same every time.
    gpu::Image noise(vnr_size size, VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT) {
        gpu::Image image(device_, {kOutputFormat, size.width, size.height, usage});
        std::minstd_rand random(1);  // NOLINT(cert-msc51-cpp)
        std::vector<uint16_t> halves(image.byte_size() / sizeof(uint16_t));
        std::ranges::generate(halves, [&] { return glm::packHalf1x16(static_cast<float>(random() % 256) / 255); });
        image.upload(std::as_bytes(std::span(halves)), kGeneral);
        return image;
    }

    using Record = std::function<void(VkCommandBuffer, const vnr_frame&)>;

    gpu::Image make_output() {
        return noise({desc_.display_size.width + offset_.x, desc_.display_size.height + offset_.y},
                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT);
    }

    std::vector<uint16_t> play(const gpu::Image& output, const Record& record) {
        for (uint32_t index = 0; index < kFrames; ++index) {
            gpu::run_once(device_, [&](VkCommandBuffer commands) {
                vnr_frame frame = example::draw_scene(commands, game_, desc_, index);
                adjust_(frame, index);
                record(commands, frame);
            });
        }
        return output.read_back_as<uint16_t>(kGeneral);
    }

    std::vector<uint16_t> by_backend() {
        const vnr_vk_device_desc device_desc{.get_instance_proc_addr = vkGetInstanceProcAddr,
                                             .instance = device_.instance(),
                                             .physical_device = device_.physical_device(),
                                             .device = device_.handle(),
                                             .shader_float16 = device_.has_shader_float16()};
        UniqueDevice device;
        UniqueContext context;
        check(vnr_vk_device_create(&device_desc, out(device)));
        check(vnr_vk_context_create(device.get(), &desc_, nullptr, out(context)));
        const auto describe = [](const gpu::Image* image, vnr_offset offset = {}) {
            return image == nullptr ? vnr_vk_image{}
                                    : vnr_vk_image{.image = image->handle(),
                                                   .view = image->view(),
                                                   .format = image->desc().format,
                                                   .size = {image->desc().width, image->desc().height},
                                                   .offset = offset,
                                                   .before = {kGeneral}};
        };
        const gpu::Image output = make_output();
        return play(output, [&](VkCommandBuffer commands, const vnr_frame& frame) {
            const vnr_vk_frame images{.command_buffer = commands,
                                      .color = describe(inputs_[VNR_IMAGE_COLOR]),
                                      .depth = describe(inputs_[VNR_IMAGE_DEPTH]),
                                      .motion = describe(inputs_[VNR_IMAGE_MOTION]),
                                      .reactive = describe(inputs_[VNR_IMAGE_REACTIVE]),
                                      .exposure = describe(inputs_[VNR_IMAGE_EXPOSURE]),
                                      .output = describe(&output, offset_),
                                      .previous_color = describe(inputs_[VNR_IMAGE_PREVIOUS_COLOR])};
            check(vnr_vk_record(context.get(), &frame, &images));
        });
    }

    std::vector<uint16_t> by_list(vnr_language language, const example::ShaderCompiler& compiler) {
        example::ListedUpscaler upscaler(device_, desc_,
                                         {.version = VNR_PASS_LIST_VERSION,
                                          .language = language,
                                          .float16 = device_.has_shader_float16(),
                                          .unequal_targets = true},
                                         kOutputFormat, compiler);
        for (size_t number = 0; number < inputs_.size(); ++number) {
            if (inputs_[number] != nullptr) {
                upscaler.set_image(static_cast<vnr_image>(number), *inputs_[number]);
            }
        }
        const gpu::Image output = make_output();
        upscaler.set_image(VNR_IMAGE_OUTPUT, output, offset_);
        return play(output,
                    [&](VkCommandBuffer commands, const vnr_frame& frame) { upscaler.record(commands, frame); });
    }

    static double distance(const std::vector<uint16_t>& a, const std::vector<uint16_t>& b) {
        double sum = 0;
        for (size_t index = 0; index < a.size(); ++index) {
            sum += std::pow(glm::unpackHalf1x16(a[index]) - glm::unpackHalf1x16(b.at(index)), 2);
        }
        return std::sqrt(sum / static_cast<double>(a.size()));
    }

    void expect_the_backends_picture() {
        desc_.max_output_offset = offset_;
        const std::vector<uint16_t> expected = by_backend();
        ASSERT_GT(distance(expected, make_output().read_back_as<uint16_t>(kGeneral)), 0.1) << "nothing was drawn";
        EXPECT_EQ(distance(by_list(VNR_LANGUAGE_SPIRV, {}), expected), 0.0);
        const double hlsl = distance(by_list(VNR_LANGUAGE_HLSL, {compile_hlsl, kFirstStorageBinding}), expected);
        EXPECT_LT(hlsl, desc_.options.precision == VNR_PRECISION_FP16 ? kHalfTolerance : kFullTolerance);
    }

    gpu::Device device_{{.features = {.shaderStorageImageWriteWithoutFormat = VK_TRUE},
                         .prefer_shader_float16 = true,
                         .on_validation_message = fail_unless_about_unread_varyings}};
    example::Game game_{device_, {kRenderSize.width, kRenderSize.height}};
    vnr_context_desc desc_ = example::describe_scene(GetParam().upscaler, kRenderSize, {80, 45});
    std::array<const gpu::Image*, VNR_IMAGE_OWN> inputs_{};
    vnr_offset offset_{};
    std::function<void(vnr_frame&, uint32_t index)> adjust_ = [](vnr_frame& /*frame*/, uint32_t /*index*/) {};
};
INSTANTIATE_TEST_SUITE_P(Every, Running, every_form(), testing::PrintToStringParamName());

class RunningFast : public Running {};
INSTANTIATE_TEST_SUITE_P(Both, RunningFast, both_stages_of("fast"), testing::PrintToStringParamName());

// The shaders in halves, where the upscaler has them.
TEST_P(Running, GivesTheBackendsPicture) {
    desc_.options.precision = VNR_PRECISION_FP16;
    expect_the_backends_picture();
}

TEST_P(RunningFast, WithAGapInTheTargetsAndEveryOptionalInput) {
    const gpu::Image color = noise(kRenderSize);
    const gpu::Image mask = noise(kRenderSize);
    const gpu::Image exposure = noise({1, 1});
    inputs_[VNR_IMAGE_COLOR] = &color;
    inputs_[VNR_IMAGE_REACTIVE] = &mask;
    inputs_[VNR_IMAGE_EXPOSURE] = &exposure;
    desc_.options.alpha = VNR_ALPHA_UPSCALED;
    desc_.options.output = VNR_OUTPUT_OFF_SCREEN;
    desc_.options.fetch = VNR_FETCH_PLAIN;
    desc_.options.reactive_mask = desc_.options.exposure_image = true;
    expect_the_backends_picture();
}

TEST_P(RunningFast, AsTheFormChangesWithAlphaKeptAtAnOffset) {
    desc_.display_size = {52, 30};
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
    offset_ = {5, 3};
    adjust_ = [](vnr_frame& frame, uint32_t index) {
        frame.render_size = index % 3 == 0 ? vnr_size{26, 15} : kRenderSize;
    };
    expect_the_backends_picture();
}

class RunningInterpolation : public Running {};
INSTANTIATE_TEST_SUITE_P(Once, RunningInterpolation,
                         testing::Values(Form{vnr_upscaler_find("fast"), VNR_STAGE_COMPUTE}),
                         testing::PrintToStringParamName());

TEST_P(RunningInterpolation, GivesTheBackendsPicture) {
    desc_.display_size = kRenderSize;
    desc_.interpolation = is_long_run() ? VNR_INTERPOLATION_FULL : VNR_INTERPOLATION_VECTORS;
    inputs_[VNR_IMAGE_PREVIOUS_COLOR] = &game_.color;
    adjust_ = [](vnr_frame& frame, uint32_t index) { frame.same_frames = index == 2; };
    expect_the_backends_picture();
}

TEST_P(RunningFast, WithADebugViewAtAnOffset) {
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc_.options.output = VNR_OUTPUT_OFF_SCREEN;
    desc_.debug_views = true;
    offset_ = {5, 3};
    adjust_ = [](vnr_frame& frame, uint32_t /*index*/) { frame.debug_view = VNR_DEBUG_VIEW_REPROJECTED; };
    expect_the_backends_picture();
}

}  // namespace
}  // namespace vernier::tests
