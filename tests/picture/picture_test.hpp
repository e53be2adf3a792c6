// Runs test scenes through upscalers, and measures the pictures.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "picture/test_device.hpp"
#include "picture/test_scene.hpp"
#include "runner/upscale_runner.hpp"

namespace vernier::tests {

struct Form {
    const vnr_upscaler* upscaler;
    vnr_stage stage;
};
// "fast_compute"
std::ostream& operator<<(std::ostream& stream, const Form& form);

// The stages of each registered upscaler. OpenGL ES 3.0 gets the fragment stages, and only Vulkan a network.
std::vector<Form> all_forms();
// Those whose upscaler passes the test. sgsr2-3pass, whose draws are much like sgsr2's, comes as compute alone.
std::vector<Form> forms_where(const std::function<bool(const vnr_upscaler&)>& test);

// A network gets halves, dot products and cooperative matrices, where the device has them.
std::unique_ptr<Device> open_device_for(const vnr_upscaler& upscaler);

// A network that has none gets the file that VERNIER_TEST_WEIGHTS names, if any.
vnr_context_desc with_tested_weights(vnr_context_desc desc);

// Our implementation of another maker's algorithm. It owes the library's contract, but not our picture quality.
bool is_rival(const vnr_upscaler& upscaler);

// Runs for every registered upscaler in both stages.
class EveryUpscaler : public testing::TestWithParam<Form> {
    const std::unique_ptr<Device> owned_device_ = open_device_for(*GetParam().upscaler);

protected:
    Device& device_ = *owned_device_;
    // HDR colour, reversed infinite depth, y up and a motion image, at the size of the default test scene.
    vnr_context_desc desc_{.upscaler = GetParam().upscaler,
                           .display_size = {96, 64},
                           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE, .y_axis = VNR_Y_UP},
                           .options = {.stage = GetParam().stage, .motion = VNR_MOTION_IMAGE},
                           .inference = tested_inference()};

public:
    // A rival's hard thresholds turn a rounding into a step, and its history is slower to forget.
    template <typename Limit>
    static Limit ours_or_rivals(Limit ours, Limit rivals) {
        return is_rival(*GetParam().upscaler) ? rivals : ours;
    }
    // The largest_difference that a spoilt frame may leave some frames later.
    static float faint_mark() { return ours_or_rivals(0.03F, 0.08F); }
};

// The same for those that keep a history.
class TemporalUpscaler : public EveryUpscaler {};

// The same without the rivals, for the quality that we promise of our own.
class TrainedUpscaler : public EveryUpscaler {};

using ByteImage = tools::Image<uint8_t, 4>;
using Clip = std::vector<ColorImage>;
using Alteration = std::function<void(Input& input, int frame)>;

// One context. Each clip begins with a reset, so several may share it.
class Player {
public:
    Player(Device& device, const vnr_context_desc& desc, Format output_format = Format::kRgba16f);

    ColorImage step(const Input& input);
    Clip play(const TestScene& scene, int frames, const Alteration& alter = {});
    // Of the frame run last.
    [[nodiscard]] vnr_form form() const { return runner_.form(); }

private:
    vnr_context_desc desc_;
    tools::UpscaleRunner runner_;
};

// An image of the test's own, in a format or of a size that the runner would not choose.
class HostImage {
public:
    HostImage(Device& device, Format format, Size size, tools::TextureUse use = tools::kInput);

    void upload(std::span<const std::byte> texels) const { texture_->upload(texels); }
    // Of Format::kRgba16f.
    [[nodiscard]] ColorImage picture() const { return read_back<ColorImage>(); }
    // Of the 8-bit formats.
    [[nodiscard]] ByteImage codes() const { return read_back<ByteImage>(); }
    [[nodiscard]] FrameTextures::Rectangle describe(vnr_offset offset = {}) const { return {texture_.get(), offset}; }

private:
    template <typename Image>
    [[nodiscard]] Image read_back() const {
        Image image(texture_->desc().size);
        texture_->read_back(image.bytes());
        return image;
    }

    std::unique_ptr<tools::Texture> texture_;
};

using tools::output_use;

// Moves each frame's exposure into `image`, a 1x1 Format::kR32f, for a context with the exposure_image option.
void move_exposure_to(const HostImage& image, Input& input);

// The id of the error that `attempt` ends with, or VNR_OK.
vnr_result result_of(const std::function<void()>& attempt);

// These compare pictures as a display shows them, tone mapped and from 0 to 1.
double psnr(const ColorImage& picture, const ColorImage& truth);
float largest_difference(const ColorImage& a, const ColorImage& b);
// Where `picture` lies on the way from `after` (0) to `before` (1), by least squares.
double remnant(const ColorImage& picture, const ColorImage& before, const ColorImage& after);

// Pictures this close differ by rounding alone: by under one 8-bit step, on average.
inline constexpr double kSameDecibels = 50;

// Frames after which history has settled.
inline constexpr int kSettled = 40;

bool same_bytes(const ColorImage& a, const ColorImage& b);
bool is_finite_and_not_negative(const ColorImage& picture);
void scale_color(ColorImage& picture, float factor);

}  // namespace vernier::tests
