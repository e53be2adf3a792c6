#include "present/presented_game.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "vernier/vernier.hpp"

namespace vernier::tests {
namespace {

using tools::gpu::Image;
using Rgba = std::array<float, 4>;

constexpr uint32_t kWavePixels = 32;
constexpr uint32_t kPanPixels = 4;  // a frame
constexpr uint32_t kLoopFrames = kWavePixels / kPanPixels;
// Rows of the UI: lettering, then a see-through panel.
constexpr uint32_t kTextRow = 1;
constexpr uint32_t kPanelRow = 5;
constexpr VkImageLayout kResting = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

// Where red, green, blue and alpha lie in a pixel of 32 bits.
struct Packing {
    std::array<uint32_t, 4> shifts, maxima;
};

Packing packing_of(VkFormat format) {
    switch (format) {
        case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
            return {{20, 10, 0, 30}, {1023, 1023, 1023, 3}};
        case VK_FORMAT_B8G8R8A8_UNORM:
        case VK_FORMAT_B8G8R8A8_SRGB:
            return {{16, 8, 0, 24}, {255, 255, 255, 255}};
        default:
            return {{0, 8, 16, 24}, {255, 255, 255, 255}};
    }
}

uint32_t packed(const Rgba& color, const Packing& packing) {
    uint32_t bits = 0;
    for (size_t at = 0; at < 4; ++at) {
        bits |= static_cast<uint32_t>(std::lround(color[at] * static_cast<float>(packing.maxima[at])))
                << packing.shifts[at];
    }
    return bits;
}

// In steps of 8 bits.
float greatest_error(uint32_t bits, const Rgba& color, const Packing& packing) {
    float error = 0;
    for (size_t at = 0; at < 3; ++at) {
        const auto value = static_cast<float>(bits >> packing.shifts[at] & packing.maxima[at]);
        error = std::max(error, 255 * std::abs(value / static_cast<float>(packing.maxima[at]) - color[at]));
    }
    return error;
}

vnr_vk_image lent(const Image& image) {
    return {.image = image.handle(),
            .view = image.view(),
            .format = image.desc().format,
            .size = {image.desc().width, image.desc().height},
            .before = {kResting}};
}

}  // namespace

PresentedGame::PresentedGame(const tools::gpu::Device& device, const Options& options, const Window& window)
    : display(device), device_(device), ui_(options.ui) {
    const vnr_context_desc context{
        .options = {.motion = VNR_MOTION_IMAGE}, .interpolation = options.interpolation, .ui = options.ui};
    vnr_presenter_desc desc{.context = &context, .pacing = options.pacing, .user = this};
    desc.presented = [](void* game, const vnr_presented* presented) {
        static_cast<PresentedGame*>(game)->heard.push_back(*presented);
    };
    vnr_vk_device_desc device_desc{};
    display.lend(device_desc, desc, options.shares_queue);
    vnr_presenter* created = nullptr;
    check(vnr_presenter_create(&desc, &created));
    presenter_.reset(created);
    open(window);
}

Rgba PresentedGame::color_at(Layer layer, uint32_t x, uint32_t y, double time) const {
    const auto wave = static_cast<float>(std::sin(2 * std::numbers::pi * (x + time * kPanPixels) / kWavePixels));
    const Rgba scene = {0.5F + 0.4F * wave, 0.5F - 0.3F * wave, 0.2F, 1};
    Rgba ui{};
    if (ui_ != VNR_UI_NONE && y == kTextRow && x % 3 == 0) ui = {1, 0.8F, 0, 1};
    if (ui_ != VNR_UI_NONE && y >= kPanelRow) ui = {0, 0, 0.4F, 0.4F};
    if (layer != Layer::kBoth) return layer == Layer::kScene ? scene : ui;
    Rgba both{};
    for (size_t at = 0; at < 4; ++at) both[at] = ui[at] + scene[at] * (1 - ui[3]);
    return both;
}

Image PresentedGame::draw(Layer layer, uint64_t frame) const {
    VkFormat format = window_.drawn_format != VK_FORMAT_UNDEFINED ? window_.drawn_format : window_.format;
    if (layer == Layer::kUi && format == VK_FORMAT_A2R10G10B10_UNORM_PACK32) format = VK_FORMAT_R8G8B8A8_UNORM;
    std::vector<uint32_t> pixels;
    for (uint32_t y = 0; y < window_.size.height; ++y) {
        for (uint32_t x = 0; x < window_.size.width; ++x) {
            pixels.push_back(packed(color_at(layer, x, y, static_cast<double>(frame)), packing_of(format)));
        }
    }
    Image image(device_, {format, window_.size.width, window_.size.height});
    image.upload(std::as_bytes(std::span(pixels)), kResting);
    return image;
}

void PresentedGame::open(const Window& window) {
    check(vnr_presenter_set_swapchain(presenter(), nullptr));
    window_ = window;
    scenes_.clear();
    uis_.clear();
    depth_and_motion_.clear();
    for (uint64_t frame = 0; frame < kLoopFrames; ++frame) {
        scenes_.push_back(draw(Layer::kScene, frame));
        if (ui_ != VNR_UI_NONE) uis_.push_back(draw(ui_ == VNR_UI_IMAGE ? Layer::kUi : Layer::kBoth, frame));
    }
    // One texel stands for the whole picture, so motion in its pixels is a share of the width.
    const std::array<float, 2> motion = {static_cast<float>(kPanPixels) / static_cast<float>(window.size.width), 0};
    const std::array<float, 1> depth = {0.5F};
    depth_and_motion_.emplace_back(device_, tools::gpu::ImageDesc{VK_FORMAT_R32_SFLOAT, 1, 1})
        .upload(std::as_bytes(std::span(depth)), kResting);
    depth_and_motion_.emplace_back(device_, tools::gpu::ImageDesc{VK_FORMAT_R32G32_SFLOAT, 1, 1})
        .upload(std::as_bytes(std::span(motion)), kResting);

    vnr_presenter_swapchain swapchain = display.make_swapchain(window.format, window.size, window.image_count);
    swapchain.timing = window.timing;
    swapchain.max_render_size = {1, 1};
    check(vnr_presenter_set_swapchain(presenter(), &swapchain));
    checked_frames_ = frames;
    display.shown.clear();
    heard.clear();
}

vnr_result PresentedGame::present(const std::function<void(vnr_presenter_frame&, vnr_frame&)>& change) {
    const uint64_t turn = ++frames % kLoopFrames;
    vnr_frame described{};
    vnr_presenter_frame frame{.frame = &described,
                              .color = lent(scenes_[turn]),
                              .ui = uis_.empty() ? vnr_vk_image{} : lent(uis_[turn]),
                              .depth = lent(depth_and_motion_[0]),
                              .motion = lent(depth_and_motion_[1])};
    if (change) change(frame, described);
    vnr_presenter_yield(presenter());
    return vnr_presenter_present(presenter(), &frame, &swapchain_result);
}

void PresentedGame::play_until_generating(uint32_t multiplier) {
    const uint64_t before = status().generated_presents;
    while (status().pacer.multiplier < multiplier || status().generated_presents == before) {
        check(present());
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

vnr_presenter_status PresentedGame::status() const {
    vnr_presenter_status status{};
    check(vnr_presenter_get_status(presenter(), &status));
    return status;
}

void PresentedGame::expect_picture(const MockDisplay::Shown& shown, const vnr_presented& presented) const {
    // A frame out is 80 steps, and a blend of two frames 8.
    constexpr float kRounding = 0.51F;
    constexpr float kComposing = 1.5F;
    constexpr float kGenerating = 4;
    const double time = static_cast<double>(presented.frame_number - 1) + presented.moment;
    for (uint32_t y = 0; y < window_.size.height; ++y) {
        for (uint32_t x = kPanPixels; x < window_.size.width - kPanPixels; ++x) {
            const float opacity = color_at(Layer::kUi, x, y, time)[3];
            const float for_real = opacity > 0 ? kComposing : kRounding;
            // Under a panel, two frames that look alike cannot tell how much it lets through.
            const float for_generated = opacity > 0 && ui_ == VNR_UI_FOUND ? 2 * kGenerating : kGenerating;
            ASSERT_LE(greatest_error(shown.pixels[y * window_.size.width + x], color_at(Layer::kBoth, x, y, time),
                                     packing_of(window_.format)),
                      opacity == 1            ? kRounding
                      : presented.moment == 1 ? for_real
                                              : for_generated)
                << "at " << x << ", " << y << " and the time " << time;
        }
    }
}

std::vector<MockDisplay::Shown> PresentedGame::expect_right_pictures() {
    check(vnr_presenter_flush(presenter()));
    EXPECT_EQ(heard.size(), display.shown.size());
    float moment = 0;
    for (size_t index = 0; index < heard.size() && !testing::Test::HasFailure(); ++index) {
        EXPECT_EQ(heard[index].frame_number, checked_frames_ + 1);
        EXPECT_GT(heard[index].moment, moment);
        expect_picture(display.shown.at(index), heard[index]);
        moment = heard[index].moment < 1 ? heard[index].moment : 0;
        checked_frames_ += heard[index].moment == 1 ? 1 : 0;
    }
    EXPECT_EQ(checked_frames_, frames) << "real frames were lost";
    heard.clear();
    return std::exchange(display.shown, {});
}

}  // namespace vernier::tests
