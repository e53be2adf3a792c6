#include <gtest/gtest.h>

#include <cstdlib>
#include <future>
#include <numeric>
#include <random>

#include "present/presented_game.hpp"
#include "support/long_runs.hpp"

namespace vernier::tests {
namespace {

using namespace std::chrono_literals;

tools::gpu::DeviceOptions presenting(bool validates) {
    // Only so that the layout of a presented image is valid.
    tools::gpu::DeviceOptions options{.instance_extensions = {VK_KHR_SURFACE_EXTENSION_NAME},
                                      .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
    if (validates) options.on_validation_message = [](std::string_view message) { ADD_FAILURE() << message; };
    return options;
}

// Under synchronisation validation, and a watchdog that ends a test which hangs.
class Presenter : public testing::Test {
protected:
    ~Presenter() override { finished_.set_value(); }

    void play(PresentedGame& game, int frames, std::chrono::milliseconds pause = 0ms) {
        for (int frame = 0; frame < frames; ++frame) {
            ASSERT_EQ(game.present(), VNR_OK) << vnr_error_message();
            std::this_thread::sleep_for(pause);
        }
    }

    void set_multiplier(PresentedGame& game, uint32_t multiplier) {
        vnr_pacer_desc pacing = PresentedGame::Options().pacing;
        pacing.multiplier = multiplier;
        ASSERT_EQ(vnr_presenter_configure(game.presenter(), &pacing), VNR_OK) << vnr_error_message();
    }

    void generate(PresentedGame& game, uint64_t count) {
        const uint64_t wanted = game.status().generated_presents + count;
        while (game.status().generated_presents < wanted && !HasFailure()) play(game, 1);
        game.expect_right_pictures();
    }

    std::promise<void> finished_;
    std::future<void> watchdog_ = std::async(std::launch::async, [finished = finished_.get_future()] {
        if (finished.wait_for(5min) == std::future_status::timeout) {
            std::fputs("The presenter hangs.\n", stderr);
            std::abort();
        }
    });
    tools::gpu::Device device_{presenting(from_environment("VERNIER_TEST_VALIDATION", 1) != 0)};
};

TEST_F(Presenter, GeneratesAThousandFramesWithTwoToFiveImages) {
    for (const bool shares_queue : {false, true}) {
        PresentedGame game(device_, {.shares_queue = shares_queue}, {});
        game.play_until_generating();
        for (uint32_t images = 2; images <= 5; ++images) {
            SCOPED_TRACE(std::to_string(images) + (shares_queue ? " images, one queue" : " images"));
            game.expect_right_pictures();
            set_multiplier(game, 2 + images % 3);
            game.open({.image_count = images});
            generate(game, run_count(125));
        }
        EXPECT_EQ(game.status().real_presents, game.frames);
        EXPECT_EQ(game.status().dropped_frames, 0U);
    }
}

TEST_F(Presenter, PresentsEveryRealFrameThroughTwoHundredToggles) {
    std::minstd_rand random(seed_of(0));
    for (const bool shares_queue : {false, true}) {
        PresentedGame game(device_, {.shares_queue = shares_queue}, {});
        game.play_until_generating();
        const uint64_t before = game.status().generated_presents;
        for (uint32_t toggle = 0; toggle < 200; ++toggle) {
            set_multiplier(game, toggle % 2 == 0 ? 1 : 2 + random() % 3);
            play(game, static_cast<int>(random() % 5));
        }
        game.expect_right_pictures();
        EXPECT_GT(game.status().generated_presents, before);

        set_multiplier(game, 1);
        play(game, 5);
        EXPECT_EQ(game.expect_right_pictures().size(), 5U);
        EXPECT_EQ(game.status().pacer.state, VNR_PACER_OFF);
    }
}

TEST_F(Presenter, KeepsTheUiExactByEitherMethodAndInAnyFormat) {
    for (const vnr_ui ui : {VNR_UI_IMAGE, VNR_UI_FOUND}) {
        PresentedGame game(device_, {.ui = ui}, {});
        game.play_until_generating();
        game.expect_right_pictures();
        for (const PresentedGame::Window& window :
             {PresentedGame::Window{},
              {.format = VK_FORMAT_B8G8R8A8_UNORM, .drawn_format = VK_FORMAT_R8G8B8A8_UNORM},
              {.format = VK_FORMAT_A2R10G10B10_UNORM_PACK32}}) {
            if (window.format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 && !is_long_run()) continue;  // slow to compile
            SCOPED_TRACE("ui " + std::to_string(ui) + ", format " + std::to_string(window.format));
            game.open(window);
            generate(game, 4);
        }
        // A menu, with nothing to interpolate by.
        EXPECT_EQ(game.present(
                      [](vnr_presenter_frame& frame, vnr_frame&) { frame = {.color = frame.color, .ui = frame.ui}; }),
                  VNR_OK);
        EXPECT_EQ(game.expect_right_pictures().size(), 1U);

        // Without UI, both methods show the bare frame.
        EXPECT_EQ(game.present([](vnr_presenter_frame& frame, vnr_frame&) { frame.ui = {}; }), VNR_OK);
        ASSERT_EQ(vnr_presenter_flush(game.presenter()), VNR_OK);
        const std::vector<uint32_t>& pixels = game.display.shown.back().pixels;
        EXPECT_TRUE(std::equal(pixels.begin(), pixels.end() - 32, pixels.begin() + 32)) << "all rows are alike";
    }
}

TEST_F(Presenter, LetsTheHostDrawOverEachFrameAndPassesSemaphoresOn) {
    PresentedGame game(device_, {}, {});
    game.play_until_generating();
    game.expect_right_pictures();
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore = VK_NULL_HANDLE;
    vkCreateSemaphore(device_.handle(), &info, nullptr, &semaphore);
    const uint64_t before = game.status().generated_presents;
    for (uint32_t waits = 0; game.status().generated_presents < before + 3; waits = 1) {
        ASSERT_EQ(game.present([&](vnr_presenter_frame& frame, vnr_frame&) {
            frame.wait_semaphores = &semaphore;
            frame.wait_semaphore_count = waits;
            frame.signal_semaphore = semaphore;
            frame.draw = [](void*, const vnr_presenter_canvas* canvas) {
                const VkClearColorValue grey{{canvas->moment, canvas->moment, canvas->moment, canvas->moment}};
                const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
                vkCmdClearColorImage(canvas->command_buffer, canvas->image, VK_IMAGE_LAYOUT_GENERAL, &grey, 1, &all);
            };
        }),
                  VNR_OK);
    }
    ASSERT_EQ(vnr_presenter_flush(game.presenter()), VNR_OK);
    for (size_t index = 0; index < game.heard.size(); ++index) {
        EXPECT_NEAR(game.display.shown[index].pixels[0] >> 24U, 255 * game.heard[index].moment, 1);
    }
    vkDestroySemaphore(device_.handle(), semaphore, nullptr);

    // What was drawn is in no frame that follows.
    game.heard.clear();
    game.display.shown.clear();
    play(game, 1);
    ASSERT_EQ(vnr_presenter_flush(game.presenter()), VNR_OK);
    for (const MockDisplay::Shown& shown : game.display.shown) EXPECT_NEAR(shown.pixels[8] & 0xFFU, 51, 1);
}

TEST_F(Presenter, OutlivesItsSwapchainAndItsWindow) {
    for (const bool shares_queue : {false, true}) {
        PresentedGame game(device_, {.shares_queue = shares_queue}, {});
        game.play_until_generating();
        game.display.acquire_result = VK_SUBOPTIMAL_KHR;
        generate(game, 3);
        play(game, 1);
        EXPECT_EQ(game.swapchain_result, VK_SUBOPTIMAL_KHR);

        for (std::atomic<VkResult>* call : {&game.display.acquire_result, &game.display.present_result}) {
            play(game, 2);
            *call = VK_ERROR_OUT_OF_DATE_KHR;  // with frames in flight
            play(game, 6);
            EXPECT_EQ(game.swapchain_result, VK_ERROR_OUT_OF_DATE_KHR);
            game.open({.size = {64, 16}});
            generate(game, 3);
            EXPECT_EQ(game.swapchain_result, VK_SUCCESS);
        }

        const uint64_t dropped = game.status().dropped_frames;
        game.display.acquire_result = VK_TIMEOUT;  // covered
        play(game, 4);
        ASSERT_EQ(vnr_presenter_flush(game.presenter()), VNR_OK);
        EXPECT_EQ(game.status().dropped_frames, dropped + 4);
        game.display.acquire_result = VK_SUCCESS;
        play(game, 1);
        ASSERT_EQ(vnr_presenter_flush(game.presenter()), VNR_OK);
        EXPECT_EQ(game.status().real_presents + dropped + 4, game.frames);

        game.display.present_result = VK_ERROR_DEVICE_LOST;
        game.present();
        EXPECT_EQ(vnr_presenter_flush(game.presenter()), VNR_ERROR_GRAPHICS_API);
        EXPECT_EQ(game.present(), VNR_ERROR_GRAPHICS_API);
        EXPECT_EQ(game.swapchain_result, VK_ERROR_DEVICE_LOST);
    }
}

TEST_F(Presenter, AimsBetweenTheRefreshesThatEitherExtensionReports) {
    constexpr uint64_t kRefresh = MockDisplay::kRefreshNanoseconds;
    PresentedGame game(device_, {.pacing = {.min_frames_per_second = 1}}, {});
    EXPECT_EQ(game.status().refresh_rate, 60);
    for (const vnr_present_timing timing : {VNR_PRESENT_TIMING_GOOGLE, VNR_PRESENT_TIMING_EXT}) {
        SCOPED_TRACE(timing);
        game.open({.timing = timing});
        game.play_until_generating();
        game.expect_right_pictures();
        EXPECT_FLOAT_EQ(game.status().refresh_rate, 500);
        EXPECT_GT(game.status().pacer.even_frames_per_second, 0);

        play(game, 30, 10ms);
        const std::vector<MockDisplay::Shown> shown = game.expect_right_pictures();
        size_t aimed = 0;
        for (const MockDisplay::Shown& present : shown) {
            const uint64_t phase = (present.target - MockDisplay::kRefreshPhase) % kRefresh;
            aimed += phase > kRefresh * 3 / 8 && phase < kRefresh * 5 / 8 ? 1 : 0;
            EXPECT_NEAR(static_cast<double>(present.target), static_cast<double>(present.time), 30e9);
        }
        // The rest were due at the very next refresh. By chance, a quarter would be.
        EXPECT_GT(aimed, shown.size() * 6 / 10);
    }

    // The mock fails a present that overfills its queue.
    game.display.withholds_reports = game.display.reports_variable_refresh = true;
    play(game, 40, 5ms);
    game.expect_right_pictures();
    EXPECT_EQ(game.status().pacer.even_frames_per_second, 0) << "a variable display";
}

TEST_F(Presenter, SpacesPlainPresentsItselfAndStopsBelowTheBaseRate) {
    constexpr float kRefreshRate = 400;
    vnr_pacer_desc pacing{.refresh_rate = kRefreshRate, .variable_refresh = true, .min_frames_per_second = 1};
    PresentedGame game(device_, {.pacing = pacing}, {});
    game.play_until_generating();
    game.expect_right_pictures();
    play(game, 30, 20ms);
    ASSERT_EQ(vnr_presenter_flush(game.presenter()), VNR_OK);
    // A busy machine delays a present, but never hastens one: the pacer's latency is a floor.
    const vnr_presenter_status status = game.status();
    EXPECT_GT(status.pacer.added_latency_milliseconds, 2);
    EXPECT_GE(status.added_latency_milliseconds, status.pacer.added_latency_milliseconds * 0.99F);
    double longest_wait = 0;
    for (size_t index = 1; index < game.heard.size(); ++index) {
        if (game.heard[index - 1].moment == 1) continue;
        longest_wait = std::max(longest_wait, static_cast<double>(game.heard[index].time - game.heard[index - 1].time));
    }
    EXPECT_GT(longest_wait, 7e6) << "a real frame follows its generated one by half a frame";
    for (const MockDisplay::Shown& present : game.expect_right_pictures()) EXPECT_EQ(present.target, 0U);

    pacing.min_frames_per_second = 100;
    ASSERT_EQ(vnr_presenter_configure(game.presenter(), &pacing), VNR_OK);
    play(game, 1, 20ms);
    game.expect_right_pictures();
    play(game, 5, 20ms);
    EXPECT_EQ(game.expect_right_pictures().size(), 5U);
    EXPECT_EQ(game.status().pacer.state, VNR_PACER_TOO_SLOW);
}

// Held to two refreshes a frame, it would look just slow enough to need generation.
TEST_F(Presenter, StopsForAGameThatOnlyItHoldsBack) {
    for (const bool shares_queue : {false, true}) {
        PresentedGame game(
            device_, {.shares_queue = shares_queue, .pacing = {.refresh_rate = 20, .min_frames_per_second = 1}}, {});
        while (game.status().generated_presents < 5) play(game, 1, 105ms);
        for (int frame = 0; frame < 200 && game.status().pacer.state != VNR_PACER_NO_ROOM; ++frame) play(game, 1);
        EXPECT_EQ(game.status().pacer.state, VNR_PACER_NO_ROOM) << shares_queue;
        game.expect_right_pictures();
    }
}

TEST_F(Presenter, NamesMistakesAndLosesNoFrameToThem) {
    const auto expect_error = [](vnr_result result, vnr_result wanted, const std::string& field) {
        EXPECT_EQ(result, wanted) << field;
        EXPECT_NE(std::string(vnr_error_message()).find(field), std::string::npos) << vnr_error_message();
    };
    PresentedGame game(device_, {}, {});
    game.play_until_generating();
    const auto expect_refused = [&](void (*change)(vnr_presenter_frame&), vnr_result wanted, const char* field) {
        expect_error(game.present([&](vnr_presenter_frame& frame, vnr_frame&) { change(frame); }), wanted, field);
        --game.frames;
    };
    expect_refused([](vnr_presenter_frame& frame) { frame.color = {}; }, VNR_ERROR_NULL, "color.image");
    expect_refused([](vnr_presenter_frame& frame) { frame.color.before = {}; }, VNR_ERROR_LAYOUT, "color.before");
    expect_refused([](vnr_presenter_frame& frame) { frame.ui = frame.depth; }, VNR_ERROR_UNUSED_IMAGE, "ui");
    expect_refused([](vnr_presenter_frame& frame) { frame.reserved[7] = 1; }, VNR_ERROR_RESERVED, "frame");
    expect_refused([](vnr_presenter_frame& frame) { frame.wait_semaphore_count = 1; }, VNR_ERROR_NULL, "wait_semaph");
    expect_refused([](vnr_presenter_frame& frame) { frame.depth.after.layout = VK_IMAGE_LAYOUT_GENERAL; },
                   VNR_ERROR_LAYOUT, "depth.after");
    expect_error(game.present([](vnr_presenter_frame&, vnr_frame& frame) { frame.jitter.x = 3; }), VNR_ERROR_JITTER,
                 "jitter");
    const vnr_pacer_desc five{.multiplier = 5};
    expect_error(vnr_presenter_configure(game.presenter(), &five), VNR_ERROR_VALUE, "multiplier");
    generate(game, 3);

    const vnr_presenter_swapchain packed = game.display.make_swapchain(VK_FORMAT_R32_SFLOAT, {8, 8}, 2);
    expect_error(vnr_presenter_set_swapchain(game.presenter(), &packed), VNR_ERROR_FORMAT, "format");
    expect_error(game.present(), VNR_ERROR_NULL, "swapchain");

    vnr_vk_device_desc device{};
    vnr_context_desc context{};
    vnr_presenter_desc desc{.context = &context};
    game.display.lend(device, desc, false);
    vnr_presenter* presenter = nullptr;
    expect_error(vnr_presenter_create(&desc, &presenter), VNR_ERROR_VALUE, "interpolation");
    desc.present_queue = {};
    expect_error(vnr_presenter_create(&desc, &presenter), VNR_ERROR_NULL, "lock_queue");
    EXPECT_EQ(presenter, nullptr);
}

// What docs/performance.md quotes: real threads and clocks, with the game and the measures of the pacer. It means
// something only on an idle machine.
TEST(PresenterFigures, OnAVariableDisplay) {
    const tools::gpu::Device device(presenting(false));
    PresentedGame game(device, {.pacing = {.refresh_rate = 144, .variable_refresh = true}}, {});
    std::minstd_rand random(seed_of(0));
    constexpr double kFrameNanoseconds = 1e9 / 45;
    for (const double spread : {0.2, 0.0}) {
        auto next = std::chrono::steady_clock::now();
        std::vector<uint64_t> finishes;
        const auto play = [&](uint32_t frames) {
            finishes.clear();
            for (uint32_t frame = 0; frame < frames; ++frame) {
                const double share = std::uniform_real_distribution(1 - spread, 1 + spread)(random);
                std::this_thread::sleep_until(next +=
                                              std::chrono::nanoseconds(std::llround(share * kFrameNanoseconds)));
                finishes.push_back(nanoseconds_now());
                EXPECT_EQ(game.present(), VNR_OK);
            }
        };
        constexpr uint32_t kSettlingFrames = 90;
        const uint64_t first = game.frames + 1;
        play(kSettlingFrames + run_count(450));
        ASSERT_EQ(vnr_presenter_flush(game.presenter()), VNR_OK);
        std::vector<double> gaps;
        std::vector<double> latencies;
        for (size_t index = 1; index < game.heard.size(); ++index) {
            const vnr_presented& present = game.heard[index];
            if (present.frame_number < first + kSettlingFrames) continue;
            gaps.push_back(static_cast<double>(present.time - game.heard[index - 1].time));
            if (present.moment == 1)
                latencies.push_back(static_cast<double>(present.time - finishes[present.frame_number - first]));
        }
        game.expect_right_pictures();
        double even = 0;
        for (size_t index = 1; index + 1 < gaps.size(); ++index) {
            even += std::abs(2 * gaps[index] / (gaps[index - 1] + gaps[index + 1]) - 1) <= 0.15 ? 1 : 0;
        }
        const double latency = std::reduce(latencies.begin(), latencies.end()) / static_cast<double>(latencies.size());
        std::printf(
            "Varying by %2.0f%%: %.2f%% of %zu gaps even; %.3f frames added (%.3f reported), %.2f ms generating\n",
            100 * spread, 100 * even / static_cast<double>(gaps.size() - 2), gaps.size() - 2,
            latency / kFrameNanoseconds, game.status().added_latency_milliseconds * 1e6 / kFrameNanoseconds,
            game.status().generation_milliseconds);
    }
}

}  // namespace
}  // namespace vernier::tests
