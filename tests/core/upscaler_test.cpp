// What an upscaler tells without a device, and the jitter helpers.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>
#include <string>
#include <thread>

#include "core/steady_list.hpp"

namespace vernier::tests {
namespace {

using Pair = std::pair<uint32_t, uint32_t>;

Pair as_pair(vnr_size size) { return {size.width, size.height}; }

vnr_resolution resolution(vnr_size display, vnr_mode mode) {
    vnr_resolution result{};
    check(vnr_upscaler_resolution(nullptr, display, mode, &result));
    return result;
}

TEST(Version, IsTheHeadersAndTheProjects) {
    EXPECT_EQ(vnr_version(), VNR_VERSION);
    EXPECT_EQ(std::to_string(VNR_VERSION_MAJOR) + "." + std::to_string(VNR_VERSION_MINOR) + "." +
                  std::to_string(VNR_VERSION_PATCH),
              VERNIER_PROJECT_VERSION);
}

TEST(Errors, HaveNamesAndEachThreadHasItsOwnMessage) {
    EXPECT_STREQ(vnr_result_name(vnr_result{4}), "VNR_ERROR_SIZE");
    EXPECT_STREQ(vnr_result_name(vnr_result{-1}), "an unknown vnr_result");
    EXPECT_EQ(vnr_list_context_create(nullptr, nullptr, nullptr), VNR_ERROR_NULL);
    std::thread([] { EXPECT_EQ(vnr_jitter_projection(nullptr, {}, {}, VNR_Y_UP), VNR_ERROR_NULL); }).join();
    EXPECT_STREQ(vnr_error_message(), "desc is null.");
}

TEST(Registry, FindsAnUpscalerByItsIdOrLastWord) {
    ASSERT_GE(vnr_upscaler_count(), 2U);
    for (const vnr_upscaler* upscaler : upscalers()) {
        const std::string id = upscaler->id;
        EXPECT_EQ(vnr_upscaler_find(id.c_str()), upscaler);
        EXPECT_EQ(vnr_upscaler_find(id.substr(id.find('.') + 1).c_str()), upscaler);
    }
    EXPECT_EQ(vnr_upscaler_at(vnr_upscaler_count()), nullptr);
    for (const char* unknown : {"", "vernier", "linear", "other.bilinear", static_cast<const char*>(nullptr)}) {
        EXPECT_EQ(vnr_upscaler_find(unknown), nullptr);
    }
}

TEST(Resolution, IsOnePixelAcrossOnlyWhereTheDisplayIs) {
    EXPECT_EQ(as_pair(resolution({4, 1}, VNR_MODE_ULTRA_PERFORMANCE).optimal), Pair(2, 1));
    EXPECT_EQ(as_pair(resolution({1, 5}, VNR_MODE_CUSTOM).min), Pair(1, 2));
}

TEST(Resolution, NamedModesFixTheSize) {
    const std::pair<vnr_mode, Pair> sizes[] = {
        {VNR_MODE_NATIVE, {3840, 2160}},          {VNR_MODE_NEAR_NATIVE, {3491, 1964}},
        {VNR_MODE_ULTRA_QUALITY, {2954, 1662}},   {VNR_MODE_QUALITY, {2560, 1440}},
        {VNR_MODE_BALANCED, {2259, 1271}},        {VNR_MODE_PERFORMANCE, {1920, 1080}},
        {VNR_MODE_ULTRA_PERFORMANCE, {1280, 720}}};
    for (const auto& [mode, size] : sizes) {
        const vnr_resolution result = resolution({3840, 2160}, mode);
        EXPECT_EQ(as_pair(result.optimal), size);
        EXPECT_EQ(as_pair(result.min), size);
        EXPECT_EQ(as_pair(result.max), size);
    }
}

TEST(Resolution, TheCustomModeGivesARange) {
    const vnr_resolution result = resolution({1280, 720}, VNR_MODE_CUSTOM);
    EXPECT_EQ(as_pair(result.min), Pair(426, 240));
    EXPECT_EQ(as_pair(result.max), Pair(1280, 720));
}

TEST(Resolution, AContextTakesEverySuggestedSize) {
    for (uint32_t width = 1; width < 40; ++width) {
        for (int mode = 0; mode <= VNR_MODE_CUSTOM; ++mode) {
            const vnr_size display{width, 719};
            const vnr_context_desc desc{.upscaler = vnr_upscaler_find("bilinear"),
                                        .display_size = display,
                                        .max_render_size = resolution(display, vnr_mode{mode}).min};
            ASSERT_NO_THROW(SteadyList{desc}) << vnr_error_message();
        }
    }
}

TEST(Resolution, RefusesNonsense) {
    vnr_resolution result{};
    EXPECT_EQ(vnr_upscaler_resolution(nullptr, {0, 1}, VNR_MODE_NATIVE, &result), VNR_ERROR_SIZE);
    EXPECT_EQ(vnr_upscaler_resolution(nullptr, {1, 1}, vnr_mode{8}, &result), VNR_ERROR_VALUE);
    EXPECT_EQ(vnr_upscaler_resolution(nullptr, {1, 1}, VNR_MODE_NATIVE, nullptr), VNR_ERROR_NULL);
}

TEST(Jitter, APeriodVisitsEveryDisplayPixelOfARenderPixelAndIsCentred) {
    for (const float ratio : {1.0F, 2.0F, 3.0F}) {
        const uint32_t period = vnr_upscaler_jitter(nullptr, 0, ratio).period;
        std::set<Pair> visited;
        vnr_vec2 sum{};
        for (uint64_t frame = 1ULL << 40; frame < (1ULL << 40) + period; ++frame) {
            const vnr_vec2 offset = vnr_upscaler_jitter(nullptr, frame, ratio).offset;
            ASSERT_LT(std::max(std::abs(offset.x), std::abs(offset.y)), 0.5F);
            ASSERT_EQ(vnr_upscaler_jitter(nullptr, frame + period, ratio).offset.y, offset.y);
            visited.emplace((offset.x + 0.5F) * ratio, (offset.y + 0.5F) * ratio);
            sum = {sum.x + offset.x, sum.y + offset.y};
        }
        EXPECT_EQ(visited.size(), static_cast<size_t>(ratio * ratio));
        EXPECT_LT(std::hypot(sum.x, sum.y) / static_cast<float>(period), 0.06F);
        EXPECT_EQ(vnr_upscaler_jitter(nullptr, 0, ratio).may_scale, ratio == 1.0F);
    }
    EXPECT_EQ(vnr_upscaler_jitter(nullptr, 0, NAN).period, vnr_upscaler_jitter(nullptr, 0, 1).period);
}

TEST(Jitter, OnlyTemporalUpscalersWantJitterAndMipBias) {
    for (const vnr_upscaler* upscaler : upscalers()) {
        EXPECT_EQ(vnr_upscaler_jitter(upscaler, 1, 2).offset.x != 0, upscaler->temporal);
        EXPECT_FLOAT_EQ(vnr_upscaler_mip_bias(upscaler, 2) - vnr_upscaler_mip_bias(upscaler, 1),
                        upscaler->temporal ? -1 : 0);
    }
}

TEST(Jitter, TheProjectionHelperShiftsThePictureByThatManyPixels) {
    using Matrix = std::array<float, 16>;
    const Matrix perspective{1, 0, 0, 0, 0, 2, 0, 0, 0.1F, 0, 0, -1, 0, 0, 0.1F, 0};
    const Matrix orthographic{0.1F, 0, 0, 0, 0, 0.2F, 0, 0, 0, 0, -0.01F, 0, 0, 0, 0, 1};
    for (const Matrix& plain : {perspective, orthographic}) {
        for (const vnr_y_axis y_axis : {VNR_Y_DOWN, VNR_Y_UP}) {
            const auto pixel = [&](const Matrix& matrix) {
                const auto clip = [&](size_t row) {
                    return matrix[row] + 2 * matrix[4 + row] - 7 * matrix[8 + row] + matrix[12 + row];
                };
                return vnr_vec2{200 * (0.5F + 0.5F * clip(0) / clip(3)),
                                100 * (0.5F + (y_axis == VNR_Y_UP ? -0.5F : 0.5F) * clip(1) / clip(3))};
            };
            Matrix jittered = plain;
            check(vnr_jitter_projection(jittered.data(), {0.25F, -0.4F}, {200, 100}, y_axis));
            EXPECT_NEAR(pixel(jittered).x - pixel(plain).x, 0.25F, 1e-4F);
            EXPECT_NEAR(pixel(jittered).y - pixel(plain).y, -0.4F, 1e-4F);
        }
    }
}

TEST(Jitter, TheViewportHelperMovesTheOriginAlone) {
    const vnr_viewport moved = vnr_jitter_viewport({0, 100, 200, -100}, {0.25F, -0.5F});
    EXPECT_EQ((std::array{moved.x, moved.y, moved.width, moved.height}), (std::array{0.25F, 99.5F, 200.0F, -100.0F}));
}

}  // namespace
}  // namespace vernier::tests
