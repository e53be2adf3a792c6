// The controller's descriptor, its errors and its memory.
#include <cmath>
#include <cstdlib>
#include <string>

#include "control/game.hpp"
#include "control/world.hpp"

namespace vernier::tests {
namespace {

using ControllerOptions = ControllerTest;

TEST_F(ControllerOptions, PresetsFillWhatIsZero) {
    desc_ = {.display_size = {2000, 1000}};
    for (const auto& [preset, budget, least, most] : {std::tuple{VNR_CONTROLLER_LOW, 33.33, 680, 1400},
                                                      {VNR_CONTROLLER_MIDDLE, 16.67, 1000, 1700},
                                                      {VNR_CONTROLLER_HIGH, 16.67, 1000, 2000}}) {
        desc_.preset = preset;
        check(create());
        EXPECT_NEAR(status().budget_milliseconds, budget, 0.01);
        EXPECT_EQ(status().min_size.width, least);
        EXPECT_EQ(status().max_size.width, most);
        EXPECT_EQ(draw(), status().max_size);
    }
}

TEST_F(ControllerOptions, OneScaleMovesThePresetsOtherAside) {
    desc_ = {.display_size = {2000, 1000}, .min_scale = 0.9F};
    check(create());
    EXPECT_EQ(status().max_size.width, 1800);
    desc_ = {.display_size = {2000, 1000}, .max_scale = 0.4F};
    check(create());
    EXPECT_EQ(status().min_size.width, 800);
}

TEST_F(ControllerOptions, TheUpscalersRangeOutranksTheScales) {
    desc_.min_scale = 0.1F;
    check(vnr_upscaler_resolution(nullptr, desc_.display_size, VNR_MODE_CUSTOM, &desc_.range));
    check(create());
    EXPECT_EQ(status().min_size, desc_.range.min);
    EXPECT_EQ(draw(), desc_.range.optimal);

    check(vnr_upscaler_resolution(nullptr, desc_.display_size, VNR_MODE_PERFORMANCE, &desc_.range));
    check(create());
    EXPECT_EQ(settle(), desc_.range.optimal);
}

TEST_F(ControllerOptions, SizesAreAlignedAndInRangeOnAnyDisplay) {
    Dice dice(1);
    const auto up_to = [&](double most) { return static_cast<uint32_t>(std::pow(most + 1, dice.between(0, 1))); };
    for (int trial = 0; trial < 300; ++trial) {
        desc_.display_size = {up_to(VNR_MAX_SIZE), up_to(VNR_MAX_SIZE)};
        desc_.alignment = up_to(64);
        desc_.min_scale = static_cast<float>(dice.between(0, 1));
        desc_.steps = trial % 2 == 0 ? 0 : 1 + up_to(VNR_MAX_CONTROLLER_STEPS - 1);
        check(create());
        vnr_resolution range{};
        check(vnr_upscaler_resolution(nullptr, desc_.display_size, VNR_MODE_CUSTOM, &range));
        for (int played = 0; played < 60; ++played) {
            per_megapixel_ = 6e5F * static_cast<float>(played) / static_cast<float>(range.max.width * range.max.height);
            const vnr_size size = play();
            ASSERT_TRUE(fits(range.min, size) && fits(size, range.max)) << trial;
            ASSERT_TRUE(size.width % desc_.alignment == 0 || size.width == range.max.width) << trial;
            ASSERT_TRUE(size.height % desc_.alignment == 0 || size.height == range.max.height) << trial;
        }
    }
}

TEST_F(ControllerOptions, BadOnesAreRefusedByNameAndChangeNothing) {
    using Desc = vnr_controller_desc;
    struct Mistake {
        void (*make)(Desc&);
        vnr_result result;
        const char* field;
    };
    const std::vector<Mistake> mistakes = {
        {[](Desc& desc) { desc.display_size.height = 0; }, VNR_ERROR_SIZE, "display_size"},
        {[](Desc& desc) { desc.display_size.width = 20000; }, VNR_ERROR_SIZE, "display_size"},
        {[](Desc& desc) { desc.preset = static_cast<vnr_controller_preset>(3); }, VNR_ERROR_VALUE, "preset"},
        {[](Desc& desc) { desc.frames_per_second = -60; }, VNR_ERROR_VALUE, "frames_per_second"},
        {[](Desc& desc) { desc.frames_per_second = 1 / 60.0F; }, VNR_ERROR_VALUE, "frames_per_second"},
        {[](Desc& desc) { desc.min_scale = NAN; }, VNR_ERROR_VALUE, "min_scale"},
        {[](Desc& desc) { desc.max_scale = 1.5F; }, VNR_ERROR_VALUE, "max_scale"},
        {[](Desc& desc) { desc.min_scale = 0.8F, desc.max_scale = 0.6F; }, VNR_ERROR_VALUE, "min_scale"},
        {[](Desc& desc) {
             desc.range.max = {4000, 1080};
         },
         VNR_ERROR_SIZE, "range.max"},
        {[](Desc& desc) {
             desc.range = {.min = {1000, 600}, .max = {900, 500}};
         },
         VNR_ERROR_SIZE, "range.min"},
        {[](Desc& desc) {
             desc.range.optimal = {0, 500};
         },
         VNR_ERROR_SIZE, "range.optimal"},
        {[](Desc& desc) { desc.margin = 5; }, VNR_ERROR_VALUE, "margin"},
        {[](Desc& desc) { desc.hysteresis = INFINITY; }, VNR_ERROR_VALUE, "hysteresis"},
        {[](Desc& desc) { desc.cooldown_seconds = 500; }, VNR_ERROR_VALUE, "cooldown_seconds"},
        {[](Desc& desc) { desc.alignment = UINT32_MAX; }, VNR_ERROR_VALUE, "alignment"},
        {[](Desc& desc) {
             desc.range = {.min = {901, 501}, .max = {901, 501}};
         },
         VNR_ERROR_VALUE, "alignment"},
        {[](Desc& desc) { desc.steps = 1; }, VNR_ERROR_VALUE, "steps"},
        {[](Desc& desc) { desc.steps = 65; }, VNR_ERROR_VALUE, "steps"},
        {[](Desc& desc) { desc.reserved[7] = 1; }, VNR_ERROR_RESERVED, "vnr_controller_desc"}};

    check(create());
    const vnr_size size = settle();
    for (const auto& [make, result, field] : mistakes) {
        Desc desc = desc_;
        make(desc);
        EXPECT_EQ(vnr_controller_create(&desc, nullptr, out(controller_)), result) << field;
        EXPECT_EQ(vnr_controller_configure(controller_.get(), &desc), result) << field;
        EXPECT_TRUE(std::string(vnr_error_message()).starts_with(field)) << vnr_error_message();
        EXPECT_EQ(play(), size) << field;
    }
}

TEST_F(ControllerOptions, NullsAndFrameNumbersThatFallAreRefused) {
    vnr_size size{};
    vnr_controller_status state{};
    check(create());
    for (const vnr_result result :
         {vnr_controller_create(nullptr, nullptr, out(controller_)), vnr_controller_create(&desc_, nullptr, nullptr),
          vnr_controller_configure(nullptr, &desc_), vnr_controller_render_size(nullptr, 1, &size),
          vnr_controller_render_size(controller_.get(), 1, nullptr), vnr_controller_report(nullptr, 1, 1, 1),
          vnr_controller_thermal_headroom(nullptr, 1), vnr_controller_get_status(nullptr, &state),
          vnr_controller_get_status(controller_.get(), nullptr)}) {
        EXPECT_EQ(result, VNR_ERROR_NULL);
    }
    vnr_controller_destroy(nullptr);

    EXPECT_EQ(vnr_controller_render_size(controller_.get(), 0, &size), VNR_ERROR_VALUE);
    const vnr_size latest = play(2);
    EXPECT_EQ(vnr_controller_render_size(controller_.get(), 1, &size), VNR_ERROR_VALUE);
    report(1, 50);
    check(vnr_controller_render_size(controller_.get(), 2, &size));
    EXPECT_EQ(size, latest);
    check(vnr_controller_render_size(controller_.get(), UINT64_MAX, &size));
}

TEST_F(ControllerOptions, ItAllocatesOnceFromTheHostAndLogsItsErrors) {
    struct Host {
        bool has_room = false;
        int allocations = 0;
        int live = 0;
        int errors = 0;
    } host;
    const vnr_callbacks callbacks{
        .user = &host,
        .allocate = [](void* user, size_t bytes, size_t) -> void* {
            auto& lender = *static_cast<Host*>(user);
            if (!lender.has_room) return nullptr;
            ++lender.allocations;
            ++lender.live;
            return std::malloc(bytes);
        },
        .deallocate =
            [](void* user, void* memory) {
                --static_cast<Host*>(user)->live;
                std::free(memory);
            },
        .log = [](void* user, vnr_result, const char*) { ++static_cast<Host*>(user)->errors; }};
    EXPECT_EQ(create(&callbacks), VNR_ERROR_OUT_OF_MEMORY);
    host.has_room = true;
    check(create(&callbacks));
    settle();
    check(vnr_controller_configure(controller_.get(), &desc_));
    EXPECT_EQ(vnr_controller_configure(controller_.get(), nullptr), VNR_ERROR_NULL);
    controller_.reset();
    EXPECT_EQ(host.allocations, 1);
    EXPECT_EQ(host.live, 0);
    EXPECT_EQ(host.errors, 2);
}

}  // namespace
}  // namespace vernier::tests
