// What `auto` answers from a GPU's name alone.
#include <gtest/gtest.h>

#include <limits>
#include <string>

#include "vernier/pass_list.h"
#include "vernier/vernier.hpp"

namespace vernier::tests {
namespace {

class AutoRules : public testing::Test {
protected:
    vnr_auto_pick pick_on(const char* gpu) {
        vnr_auto_pick pick{};
        check(vnr_list_auto_pick(gpu, &desc_, &list_desc_, &wishes_, &pick));
        return pick;
    }
    std::string upscaler_on(const char* gpu) { return pick_on(gpu).choice.upscaler->id; }
    float estimate_on(const char* gpu) { return pick_on(gpu).choice.estimated_milliseconds; }
    void ask_for_the_best() { wishes_.budget_milliseconds = std::numeric_limits<float>::infinity(); }

    vnr_context_desc desc_{
        .display_size = {2400, 1080}, .max_render_size = {1200, 540}, .conventions = {.color = VNR_COLOR_TONE_MAPPED}};
    vnr_list_desc list_desc_{};
    vnr_auto_desc wishes_{.either_stage = true};
};

constexpr const char* kCheapPhone = "Adreno (TM) 610";

TEST_F(AutoRules, KnowsTheClassesByTheNamesThatDriversGive) {
    const std::pair<const char*, const char*> names[] = {
        {"Adreno (TM) 610", "adreno"},
        {"Turnip Adreno (TM) 740", "adreno"},
        {"FD618", "adreno"},
        {"Qualcomm(R) Adreno(TM) X1-85 GPU", "adreno"},
        {"ANGLE (Qualcomm, Vulkan 1.1.128 (Adreno (TM) 640 (0x06040001)), Qualcomm-512.530.0)", "adreno"},
        {"Mali-G52 MC2", "mali"},
        {"Mali-T880", "mali"},
        {"Mali-G715-Immortalis MC11", "mali"},
        {"ANGLE (ARM, Mali-G78, OpenGL ES 3.2)", "mali"},
        {"PowerVR Rogue GE8320", "powervr"},
        {"PowerVR B-Series BXM-8-256", "powervr"},
        {"Apple A12 GPU", "apple"},
        {"Apple GPU", "apple"},
        {"ANGLE (Apple, ANGLE Metal Renderer: Apple M1 Pro, Unspecified Version)", "apple"},
        {"ANGLE (Apple, ANGLE Metal Renderer: AMD Radeon Pro 5500M, Unspecified Version)", "desktop"},
        {"NVIDIA GeForce RTX 3060/PCIe/SSE2", "desktop"},
        {"AMD Radeon RX 7800 XT (RADV NAVI32)", "desktop"},
        {"AMD Custom GPU 0405 (RADV VANGOGH)", "desktop"},
        {"ANGLE (Intel, Intel(R) UHD Graphics 620 (0x0000FD17) Direct3D11 vs_5_0 ps_5_0, D3D11)", "desktop"},
        {"NVIDIA H100 80GB HBM3", "accelerator"},
        {"NVIDIA H200/PCIe/SSE2", "accelerator"},
        {"llvmpipe (LLVM 15.0.6, 256 bits)", "software"},
        {"ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero) (0x0000C0DE)), SwiftShader driver)", "software"},
        {"Microsoft Basic Render Driver", "software"},
        {"Apple Software Renderer", "software"},
        {"NVIDIA Tegra X1 (nvgpu)", "other"},
        {"ANGLE (Samsung Xclipse 920) on Vulkan 1.1.179", "other"},
        {"Anomalies Research 9000", "other"},
        {"", "other"}};
    for (const auto& [name, gpu_class] : names) {
        EXPECT_STREQ(pick_on(name).gpu_class, gpu_class) << name;
    }
}

TEST_F(AutoRules, ReadsModelsAndCores) {
    ask_for_the_best();
    EXPECT_FLOAT_EQ(estimate_on(kCheapPhone), 3.6F * estimate_on("Adreno (TM) 660"));
    EXPECT_EQ(estimate_on("ANGLE (Qualcomm, Vulkan 1.1.128 (ADRENO (TM) 660 (0x06060001)))"),
              estimate_on("Adreno (TM) 660"));
    EXPECT_FLOAT_EQ(estimate_on("Mali-G57 MC1"), 5 * estimate_on("Mali-G57 MC5"));
    EXPECT_FLOAT_EQ(estimate_on("Mali-G72 MP3"), 6 * estimate_on("Mali-G72 MP18"));
    EXPECT_EQ(estimate_on("Mali-G52"), estimate_on("Mali-G52 MC0"));
    EXPECT_EQ(estimate_on("Adreno 99999999999999999999"), estimate_on("Adreno"));
}

TEST_F(AutoRules, GoesDownTheLadderAsTheBudgetShrinks) {
    desc_.display_size = {3840, 2160};
    desc_.max_render_size = {1920, 1080};
    // Just above each one's measured time on this GPU.
    for (const auto& [budget, id] : {std::pair{0.15F, "vernier.quality"},
                                     {0.105F, "vernier.fast"},
                                     {0.065F, "vernier.spatial"},
                                     {0.045F, "vernier.bilinear"}}) {
        wishes_.budget_milliseconds = budget;
        EXPECT_EQ(upscaler_on("NVIDIA H100"), id);
        EXPECT_TRUE(pick_on("NVIDIA H100").fits);
    }
    wishes_.budget_milliseconds = 0.01F;
    const vnr_auto_pick pick = pick_on("NVIDIA H100");
    EXPECT_STREQ(pick.choice.upscaler->id, "vernier.bilinear");
    EXPECT_FALSE(pick.fits);
    EXPECT_TRUE(pick.is_final);
}

TEST_F(AutoRules, ChoosesAFormForTheClass) {
    wishes_.budget_milliseconds = 8;
    const auto form_on = [&](const char* gpu) {
        const vnr_options options = pick_on(gpu).choice.options;
        return std::tuple(upscaler_on(gpu), options.stage, options.precision);
    };
    EXPECT_EQ(form_on(kCheapPhone), std::tuple("vernier.fast", VNR_STAGE_FRAGMENT, VNR_PRECISION_FP32));
    EXPECT_EQ(form_on("Adreno (TM) 660"), std::tuple("vernier.quality", VNR_STAGE_FRAGMENT, VNR_PRECISION_FP16));
    EXPECT_EQ(form_on("GeForce RTX 2060"), std::tuple("vernier.quality", VNR_STAGE_COMPUTE, VNR_PRECISION_FP32));
    wishes_ = {.budget_milliseconds = 8, .keep_precision = true};
    EXPECT_EQ(form_on("Adreno (TM) 660"), std::tuple("vernier.quality", VNR_STAGE_FRAGMENT, VNR_PRECISION_FP32));
    EXPECT_EQ(form_on("GeForce RTX 2060"), std::tuple("vernier.quality", VNR_STAGE_FRAGMENT, VNR_PRECISION_FP32));
}

TEST_F(AutoRules, TakesOnlyWhatTheHostCanRun) {
    ask_for_the_best();
    list_desc_ = {.language = VNR_LANGUAGE_ESSL, .glsl_version = 300};
    const vnr_options es30 = pick_on("GeForce RTX 2060").choice.options;
    EXPECT_EQ(es30.stage, VNR_STAGE_FRAGMENT);
    EXPECT_EQ(es30.fetch, VNR_FETCH_PLAIN);

    wishes_.color_only = true;
    EXPECT_EQ(upscaler_on(kCheapPhone), "vernier.spatial");
    wishes_ = {.budget_milliseconds = 0.001F, .in_place = true};
    EXPECT_EQ(upscaler_on(kCheapPhone), "vernier.fast");
}

TEST_F(AutoRules, TheLastResortDoesWithoutSharpening) {
    desc_.options.sharpen = true;
    EXPECT_EQ(upscaler_on(kCheapPhone), "vernier.bilinear");
    EXPECT_FALSE(pick_on(kCheapPhone).choice.options.sharpen);
    EXPECT_TRUE(pick_on("Apple M2").choice.options.sharpen);
}

TEST_F(AutoRules, RefusesABadQuestionByName) {
    const auto refuses = [&](const char* field, const auto& spoil) {
        vnr_context_desc desc = desc_;
        vnr_auto_desc wishes = wishes_;
        spoil(desc, wishes);
        vnr_auto_pick pick{};
        EXPECT_NE(vnr_list_auto_pick(kCheapPhone, &desc, nullptr, &wishes, &pick), VNR_OK) << field;
        EXPECT_NE(std::string(vnr_error_message()).find(field), std::string::npos) << vnr_error_message();
    };
    refuses("budget_milliseconds", [](auto&, auto& wishes) { wishes.budget_milliseconds = -1; });
    refuses("trial_milliseconds",
            [](auto&, auto& wishes) { wishes.trial_milliseconds = std::numeric_limits<float>::quiet_NaN(); });
    refuses("min_render_size", [](auto&, auto& wishes) { wishes.min_render_size = {1201, 540}; });
    refuses("min_render_size", [](auto&, auto& wishes) { wishes.min_render_size = {100, 100}; });
    refuses("reserved", [](auto&, auto& wishes) { wishes.reserved[7] = 1; });
    refuses("in_place", [](auto&, auto& wishes) { wishes.color_only = wishes.in_place = true; });
    refuses("display_size", [](auto& desc, auto&) { desc.display_size = {}; });
    refuses("options.motion", [](auto& desc, auto&) { desc.options.motion = static_cast<vnr_motion>(9); });
    vnr_auto_pick pick{};
    EXPECT_EQ(vnr_list_auto_pick(nullptr, &desc_, nullptr, nullptr, &pick), VNR_ERROR_NULL);
    EXPECT_EQ(vnr_list_auto_pick("", nullptr, nullptr, nullptr, &pick), VNR_ERROR_NULL);
    EXPECT_EQ(vnr_list_auto_pick("", &desc_, nullptr, nullptr, nullptr), VNR_ERROR_NULL);
}

}  // namespace
}  // namespace vernier::tests
