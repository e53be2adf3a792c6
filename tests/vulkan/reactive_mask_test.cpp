// The reactive mask generator, on pixels whose coverage is known.
#include <limits>

#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

using Texel = std::array<float, 4>;

struct Case {
    const char* name;
    Texel opaque, color;
    float coverage;
};

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

constexpr Case kCases[] = {
    {"nothing drawn", {0.3F, 0.9F, 0.1F}, {0.3F, 0.9F, 0.1F}, 0},
    {"alpha alone", {0.3F, 0.3F, 0.3F, 0}, {0.3F, 0.3F, 0.3F, 1}, 0},
    {"black smoke of alpha 0.4", {0.5F, 0.25F, 1}, {0.3F, 0.15F, 0.6F}, 0.4F},
    {"the same over a highlight", {50, 25, 100}, {30, 15, 60}, 0.4F},
    {"a glow that triples the light", {0.2F, 0.2F, 0.2F}, {0.6F, 0.6F, 0.6F}, 2.0F / 3},
    {"another hue, as bright", {0.5F, 0, 0}, {0, 0.5F, 0}, 1},
    {"a change that is too dark to see", {}, {0.0005F, 0, 0}, 0.064F},
    {"black", {}, {}, 0},
    {"NaN in both", {kNan, 0.5F, 0}, {kNan, 0.5F, 0}, 0},
    {"an infinite spark", {1, 1, 1}, {kInfinity, 1, 1}, 1},
};
constexpr uint32_t kCount = std::size(kCases);

class ReactiveMaskTest : public BackendTest {
protected:
    // The opaque picture lies at an offset in a larger image. Colour is stored times `pre_exposure`.
    template <typename Value>
    std::vector<Value> run(VkFormat format, bool with_opaque = true, float pre_exposure = 1) {
        std::vector<Texel> before(2 * kCount + 2, Texel{9, 9, 9});
        std::vector<Texel> after(kCount);
        for (size_t index = 0; index < kCount; ++index) {
            for (size_t channel = 0; channel < 4; ++channel) {
                before[kCount + 2 + index][channel] = kCases[index].opaque[channel] * pre_exposure;
                after[index][channel] = kCases[index].color[channel] * pre_exposure;
            }
        }
        const gpu::Image opaque(device_, {VK_FORMAT_R32G32B32A32_SFLOAT, kCount + 1, 2});
        const gpu::Image color(device_, {VK_FORMAT_R32G32B32A32_SFLOAT, kCount, 1});
        const gpu::Image exposure(device_, {VK_FORMAT_R32_SFLOAT, 1, 1});
        opaque.upload(std::as_bytes(std::span(before)), kReadOnly);
        color.upload(std::as_bytes(std::span(after)), kReadOnly);
        fill(exposure, 2.0F);
        const bool draws = GetParam().stage == VNR_STAGE_FRAGMENT;
        const VkImageUsageFlags usage = draws ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_STORAGE_BIT;
        const gpu::Image mask(device_, {format, kCount, 1, usage | VK_IMAGE_USAGE_SAMPLED_BIT});

        const vnr_vk_context_desc vk_desc{.output_format = format};
        UniqueContext context;
        check(vnr_vk_reactive_mask_create(vernier_.get(), &desc_, &vk_desc, out(context)));
        gpu::run_once(device_, [&](VkCommandBuffer commands) {
            const vnr_frame frame{.pre_exposure = pre_exposure};
            vnr_vk_frame images{.command_buffer = commands,
                                .color = describe(color, kReadOnly, kReadOnly),
                                .output = describe(mask, VK_IMAGE_LAYOUT_UNDEFINED, kReadOnly)};
            if (with_opaque) {
                images.opaque_color = describe(opaque, kReadOnly, kReadOnly);
                images.opaque_color.offset = {1, 1};
            }
            if (desc_.options.exposure_image) {
                images.exposure = describe(exposure, kReadOnly, kReadOnly);
            }
            check(vnr_vk_record(context.get(), &frame, &images));
        });
        return mask.read_back_as<Value>(kReadOnly);
    }

    vnr_context_desc desc_{
        .display_size = {2 * kCount, 2}, .max_render_size = {kCount, 1}, .options = {.stage = GetParam().stage}};
};

TEST_P(ReactiveMaskTest, GivesTheShareOfTheLightThatChanged) {
    const std::vector<float> hdr = run<float>(VK_FORMAT_R32_SFLOAT, true, 1.0F / 64);
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    const std::vector<uint8_t> tone_mapped = run<uint8_t>(VK_FORMAT_R8_UNORM);
    for (size_t index = 0; index < kCount; ++index) {
        EXPECT_NEAR(hdr[index], kCases[index].coverage, 1e-4) << kCases[index].name;
        EXPECT_NEAR(tone_mapped[index], 255 * kCases[index].coverage, 1) << kCases[index].name;
    }
}

TEST_P(ReactiveMaskTest, AGreaterExposureMakesADarkChangeCountForMore) {
    constexpr size_t kDarkChange = 6;
    desc_.options.exposure_image = true;
    EXPECT_NEAR(run<float>(VK_FORMAT_R32_SFLOAT)[kDarkChange], 2 * kCases[kDarkChange].coverage, 1e-4);
}

TEST_P(ReactiveMaskTest, IsZeroWithoutAnOpaqueImage) {
    EXPECT_EQ(run<uint16_t>(VK_FORMAT_R16_SFLOAT, false), std::vector<uint16_t>(kCount, 0));
}

// The generator ignores the upscaler.
INSTANTIATE_TEST_SUITE_P(Both, ReactiveMaskTest, both_stages_of("fast"), testing::PrintToStringParamName());

}  // namespace
}  // namespace vernier::tests
