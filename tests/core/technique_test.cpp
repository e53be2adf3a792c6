// The rules that every technique's table must keep for a backend to run it.
#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "core/forms.hpp"
#include "core/registry.hpp"
#include "techniques/common/shared.h"

namespace vernier::tests {
namespace {

void check_bindings(const Pass& pass, std::set<const Image*>& own_images) {
    std::set<uint32_t> sampled;
    std::set<uint32_t> targets;
    EXPECT_LE(pass.bindings.size(), kMaxBindings);
    for (const Binding& binding : pass.bindings) {
        const Image& image = *binding.image;
        SCOPED_TRACE(image.name);
        EXPECT_TRUE((binding.writes() ? targets : sampled).insert(binding.slot).second);
        EXPECT_TRUE(!binding.previous || image.lifetime == Lifetime::kPingPong);
        EXPECT_TRUE(binding.writes() || binding.previous || !pass.writes(image));
        if (image.lifetime == Lifetime::kHost) {
            EXPECT_EQ(binding.writes(), image.host == kOutputImage);
        } else {
            EXPECT_TRUE(!binding.writes() || binding.format == image.format);
            own_images.insert(&image);
        }
    }
    ASSERT_FALSE(sampled.empty() || targets.empty());
    EXPECT_GT(*sampled.begin(), VNR_CONSTANTS_BINDING);
    EXPECT_LT(*sampled.rbegin(), VNR_FIRST_STORAGE_BINDING);
    EXPECT_EQ(*targets.rbegin() + 1, targets.size());
    EXPECT_LE(targets.size(), kMaxTargets);
}

TEST(Techniques, TablesAreWellFormed) {
    std::vector<const Technique*> all(registered_upscalers().begin(), registered_upscalers().end());
    all.push_back(&camera_motion::kTechnique);
    for (const Technique* technique : all) {
        SCOPED_TRACE(technique->info.id);
        EXPECT_LE(technique->passes.size(), kMaxPasses);
        EXPECT_LE(technique->constant_bytes, kMaxConstantBytes);
        std::set<const Image*> own_images;
        for (const Pass& pass : technique->passes) {
            SCOPED_TRACE(pass.name);
            check_bindings(pass, own_images);
            EXPECT_EQ(pass.vertex_shader != nullptr, pass.stage == VNR_STAGE_FRAGMENT);
            const bool stores_picture =
                pass.stage == VNR_STAGE_COMPUTE && pass.writes(kHostOutput) && !technique->writes_motion;
            EXPECT_EQ(!pass.shader->modules.back().empty(), stores_picture) << "ANY_OUTPUT_FORMAT";
        }
        EXPECT_LE(own_images.size(), kMaxOwnImages);
    }
}

class PassListTest : public testing::TestWithParam<Form> {};

TEST_P(PassListTest, ListsSpirvAndTheSwitchesOfTheDescriptor) {
    const vnr_context_desc desc{.upscaler = GetParam().upscaler,
                                .display_size = {1920, 1080},
                                .max_render_size = {960, 540},
                                .conventions = {.color = VNR_COLOR_TONE_MAPPED},
                                .options = {.stage = GetParam().stage, .motion = VNR_MOTION_IMAGE}};
    vnr_pass_list list{};
    check(vnr_list_passes(&desc, nullptr, &list));
    ASSERT_GE(list.pass_count, 1U);
    constexpr uint32_t kSpirvMagic = 0x07230203;
    for (const vnr_pass& pass : std::span(list.passes, list.pass_count)) {
        EXPECT_EQ(pass.stage, GetParam().stage);
        EXPECT_EQ(pass.shader.words[0], kSpirvMagic);
        EXPECT_EQ(std::vector(pass.specializations, pass.specializations + 4), (std::vector<uint32_t>{1, 0, 0, 1}));
    }
    if (GetParam().stage == VNR_STAGE_FRAGMENT) {
        const vnr_size last = list.passes[list.pass_count - 1].invocations;
        EXPECT_EQ(last.width * last.height, 1920U * 1080U);
    }
}

INSTANTIATE_TEST_SUITE_P(Every, PassListTest, every_form(), testing::PrintToStringParamName());

TEST(PassList, CountsTheThreadsOfWholeGroups) {
    const vnr_context_desc desc{
        .upscaler = vnr_upscaler_find("bilinear"), .display_size = {17, 33}, .options = {.stage = VNR_STAGE_COMPUTE}};
    vnr_pass_list list{};
    check(vnr_list_passes(&desc, nullptr, &list));
    EXPECT_EQ(list.passes[0].invocations.width, 32U);
    EXPECT_EQ(list.passes[0].invocations.height, 16U);
}

}  // namespace
}  // namespace vernier::tests
