// Which form a frame runs, and which pipelines a context builds for them.
#include <algorithm>
#include <bitset>
#include <set>

#include "core/api_test.hpp"
#include "core/steady_list.hpp"

namespace vernier::tests {
namespace {

// A letter for each flag that is set.
std::string spell(const vnr_form& form) {
    return std::string(form.still_camera ? "c" : "") + (form.single_pass ? "1" : "") + (form.off_screen ? "o" : "") +
           (form.sharpened ? "s" : "") + (form.metered_exposure ? "m" : "");
}

class FormsTest : public ApiTest {
protected:
    void make_native() {
        desc_.max_render_size = {};
        images_.color.size = images_.depth.size = desc_.display_size;
    }

    size_t pipelines_built() {
        spy_.pipeline_caches.clear();
        check(create());
        return spy_.pipeline_caches.size();
    }

    std::string run(bool camera_moves = true) {
        frame_.view[12] += camera_moves ? 0.01F : 0.0F;
        check(record());
        vnr_form form{};
        check(vnr_context_form(context_.get(), &form));
        return spell(form);
    }

    vnr_pass_list list(const vnr_steady_frame& frame) { return SteadyList(desc_, frame).list; }
};

TEST_F(FormsTest, AContextFollowsItsFramesAndSaysWhatItRan) {
    make_native();
    desc_.options.sharpen = true;
    check(create());
    vnr_form form{};
    EXPECT_EQ(vnr_context_form(context_.get(), &form), VNR_ERROR_NOT_READY);
    EXPECT_EQ(run(false), "1");
    EXPECT_EQ(run(false), "c1");
    images_.output.image = images_.color.image;
    EXPECT_EQ(run(), "1o");

    frame_.render_size = {200, 100};
    EXPECT_TRUE(refused(record(), VNR_ERROR_OPTIONS, "VNR_OUTPUT_OFF_SCREEN"));
    images_.output.image = made_up<VkImage>(1000);
    EXPECT_EQ(run(), "");
    frame_.sharpness = 0.5F;
    EXPECT_EQ(run(), "s");
    frame_.exposure = 0;
    EXPECT_EQ(run(), "sm");
}

TEST_F(FormsTest, OptionsOverruleWhatAContextWouldChoose) {
    desc_.options = {.passes = VNR_PASSES_ONE, .still_camera = VNR_STILL_CAMERA_NEVER, .output = VNR_OUTPUT_OFF_SCREEN};
    check(create());
    images_.output.image = images_.color.image;
    run();
    EXPECT_EQ(run(false), "1o");

    make_native();
    desc_.options = {.motion = VNR_MOTION_OBJECTS, .passes = VNR_PASSES_TWO};
    images_.motion = made_up_image(4, VK_FORMAT_R16G16_SFLOAT, desc_.display_size);
    check(create());
    run();
    EXPECT_EQ(run(false), "o");
}

TEST_P(FormTest, NoFrameCompilesWhateverItIsLike) {
    const vnr_upscaler& upscaler = *GetParam().upscaler;
    desc_.max_render_size = {};
    desc_.options.sharpen = upscaler.can_sharpen;
    images_.color.size = images_.depth.size = desc_.display_size;
    check(create());
    VkImage output = images_.output.image;
    spy_.calls.clear();
    for (size_t number = 0; number < 64; ++number) {
        const std::bitset<5> bits(number / 2);  // twice each, as the first may be a reset
        frame_.view[12] += bits[0] ? 0.01F : 0.0F;
        frame_.exposure = bits[1] ? 1.0F : 0.0F;
        frame_.sharpness = bits[2] && upscaler.can_sharpen ? 1.0F : 0.0F;
        frame_.render_size = bits[3] ? vnr_size{200, 100} : desc_.display_size;
        images_.output.image = bits[4] && !bits[3] && upscaler.works_in_place ? images_.color.image : output;
        check(record());
    }
    EXPECT_EQ(spy_.count("vkCreate"), spy_.count("vkCreateFramebuffer"));
    EXPECT_GE(spy_.count("vkCmdBindPipeline"), 64U);
}

TEST_F(FormsTest, OnlyReachablePipelinesAreBuiltAndEachOnce) {
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc_.options.still_camera = VNR_STILL_CAMERA_NEVER;
    EXPECT_EQ(pipelines_built(), 2U) << "guide and resolve";
    desc_.options.sharpen = true;
    EXPECT_EQ(pipelines_built(), 3U) << "the guide does not sharpen";
    desc_.options.sharpen = false;

    vnr_options other = desc_.options;
    other.passes = VNR_PASSES_TWO;
    desc_.other_options = &other;
    desc_.other_option_count = 1;
    EXPECT_EQ(pipelines_built(), 2U) << "at 2x that changes nothing";
    other.output = VNR_OUTPUT_OFF_SCREEN;
    EXPECT_EQ(pipelines_built(), 4U) << "a resolve without the output, and the output's own pass";

    desc_.other_option_count = 0;
    desc_.max_render_size = {380, 190};
    EXPECT_EQ(pipelines_built(), 3U) << "the single pass";
    desc_.max_render_size = {};
    EXPECT_EQ(pipelines_built(), 5U) << "and the single pass in place";
}

TEST_F(FormsTest, AResizeAddsTheFormsOfItsSizesAndNoUiRenderPass) {
    vk_desc_.ui_subpass = true;
    check(create());
    const auto ui_render_passes = [&] {
        std::vector<VkRenderPass> all;
        while (VkRenderPass next = vnr_vk_context_ui_render_pass(context_.get(), static_cast<uint32_t>(all.size()))) {
            all.push_back(next);
        }
        return all;
    };
    const std::vector<VkRenderPass> before = ui_render_passes();
    EXPECT_EQ(before.size(), 3U) << "resolve, single pass and off-screen";

    make_native();
    check(resize());
    images_.output.image = images_.color.image;
    EXPECT_EQ(run(), "1o");
    EXPECT_EQ(ui_render_passes(), before);

    spy_.pipeline_caches.clear();
    desc_.display_size = {800, 400};
    check(resize());
    EXPECT_TRUE(spy_.pipeline_caches.empty());
}

TEST_P(FormTest, AnOptionThatKeepsThePictureIsAlwaysAccepted) {
    desc_.options = {.stage = GetParam().stage,
                     .precision = VNR_PRECISION_FP16,
                     .fetch = VNR_FETCH_PLAIN,
                     .passes = VNR_PASSES_ONE,
                     .still_camera = VNR_STILL_CAMERA_NEVER,
                     .output = VNR_OUTPUT_OFF_SCREEN};
    check(create());
    EXPECT_EQ(record(), VNR_OK);
}

TEST_P(FormTest, WhatChangesThePictureIsGivenOrRefusedByNameAsTheUpscalerSays) {
    const vnr_upscaler& upscaler = *GetParam().upscaler;
    const auto given_if = [&](bool able, vnr_result result) {
        return able ? testing::AssertionResult(result == VNR_OK) : refused(result, VNR_ERROR_UNSUPPORTED, upscaler.id);
    };
    desc_.options.alpha = VNR_ALPHA_UPSCALED;
    EXPECT_TRUE(given_if(upscaler.upscales_alpha, create()));
    desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
    EXPECT_TRUE(given_if(upscaler.keeps_alpha, create()));
    desc_.options = {.stage = GetParam().stage, .sharpen = true};
    EXPECT_TRUE(given_if(upscaler.can_sharpen, create()));
    desc_.options = {.stage = GetParam().stage, .output = VNR_OUTPUT_OFF_SCREEN};
    check(create());
    images_.output.image = images_.color.image;
    EXPECT_TRUE(given_if(upscaler.works_in_place, record()));
}

TEST_F(FormsTest, AlphaCannotBeKeptWhereItIsDiscardedOrCannotBeRead) {
    desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
    check(create());
    images_.output.before = {};
    images_.output.after = {VK_IMAGE_LAYOUT_GENERAL};
    EXPECT_TRUE(refused(record(), VNR_ERROR_LAYOUT, "output.before.layout"));

    context_.reset();
    const VkPhysicalDeviceFeatures features{.shaderStorageImageWriteWithoutFormat = VK_TRUE};
    device_desc_.enabled_features = &features;
    check(create_device());
    desc_.options.stage = VNR_STAGE_COMPUTE;
    vk_desc_.output_format = VK_FORMAT_B8G8R8A8_UNORM;
    EXPECT_TRUE(refused(create(), VNR_ERROR_FORMAT, "shaderStorageImageReadWithoutFormat"));
}

TEST_F(FormsTest, ThePassListShowsEachFormWithItsOwnModules) {
    desc_.options.sharpen = true;
    EXPECT_EQ(spell(list({}).form), "");
    EXPECT_EQ(spell(list({.still_camera = true}).form), "c");
    EXPECT_EQ(spell(list({.no_exposure = true, .sharpness = 1}).form), "sm");
    EXPECT_GT(list({.no_exposure = true}).pass_count, list({}).pass_count);
    EXPECT_NE(list({}).passes[0].pipeline, list({.still_camera = true}).passes[0].pipeline);

    const auto guide = [&](bool float16) { return SteadyList(desc_, {}, {.float16 = float16}).pipeline_of(0).key; };
    EXPECT_EQ(guide(true), guide(false));
    std::set<uint64_t> modules{guide(false)};
    desc_.options.precision = VNR_PRECISION_FP16;
    modules.insert({guide(false), guide(true)});
    desc_.options.fetch = VNR_FETCH_PLAIN;
    modules.insert(guide(true));
    EXPECT_EQ(modules.size(), 4U);
}

TEST_F(FormsTest, AMaskContextTakesAnUpscalersDescriptorAndOnlyAMasksFormat) {
    desc_.options = {.motion = VNR_MOTION_IMAGE, .alpha = VNR_ALPHA_UPSCALED, .reactive_mask = true, .sharpen = true};
    const auto create_mask = [&] {
        return vnr_vk_reactive_mask_create(device_.get(), &desc_, &vk_desc_, out(context_));
    };
    check(create_mask());
    check(resize());
    images_.output = made_up_image(3, VK_FORMAT_R8_UNORM, desc_.max_render_size);
    frame_ = {};
    EXPECT_EQ(record(), VNR_OK);
    images_.opaque_color = made_up_image(4, VK_FORMAT_R8G8B8A8_UNORM, {199, 100});
    EXPECT_TRUE(refused(record(), VNR_ERROR_RECTANGLE, "opaque_color"));
    vk_desc_.output_format = VK_FORMAT_R8G8B8A8_UNORM;
    EXPECT_TRUE(refused(create_mask(), VNR_ERROR_FORMAT, "output_format"));
}

}  // namespace
}  // namespace vernier::tests
