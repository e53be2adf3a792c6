// Runs test scenes through upscalers, and measures the pictures.
#pragma once

#include <algorithm>
#include <cmath>
#include <ostream>

#include "picture/test_scene.hpp"
#include "runner/upscale_runner.hpp"
#include "support/gpu_test.hpp"

namespace vernier::tests {

struct Form {
    const vnr_upscaler* upscaler;
    vnr_stage stage;
};
// "fast_compute"
std::ostream& operator<<(std::ostream& stream, const Form& form);

// Both stages of each registered upscaler that passes the test. sgsr2-3pass, whose draws are much like sgsr2's, comes
// as compute alone.
std::vector<Form> forms_where(const std::function<bool(const vnr_upscaler&)>& test);

// Our implementation of another maker's algorithm. It owes the library's contract, but not our picture quality.
bool is_rival(const vnr_upscaler& upscaler);

// Runs for every registered upscaler in both stages.
class EveryUpscaler : public GpuTest, public testing::WithParamInterface<Form> {
protected:
    // HDR colour, reversed infinite depth, y up and a motion image, at the size of the default test scene.
    vnr_context_desc desc_{.upscaler = GetParam().upscaler,
                           .display_size = {96, 64},
                           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE, .y_axis = VNR_Y_UP},
                           .options = {.stage = GetParam().stage, .motion = VNR_MOTION_IMAGE}};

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

using Clip = std::vector<ColorImage>;
using Alteration = std::function<void(Input& input, int frame)>;

// One context. Each clip begins with a reset, so several may share it.
class Player {
public:
    Player(const tools::gpu::Device& device, const vnr_context_desc& desc,
           VkFormat output_format = VK_FORMAT_R16G16B16A16_SFLOAT);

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
    HostImage(const tools::gpu::Device& device, VkFormat format, Size size,
              VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT);

    void upload(std::span<const std::byte> texels) const { image_.upload(texels, kLayout); }
    [[nodiscard]] tools::gpu::Buffer read_back() const { return image_.read_back(kLayout); }
    // Of an R16G16B16A16_SFLOAT image.
    [[nodiscard]] ColorImage picture() const;
    [[nodiscard]] vnr_vk_image describe(vnr_offset offset = {}) const;

private:
    static constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_GENERAL;
    tools::gpu::Image image_;
};

VkImageUsageFlags output_usage(vnr_stage stage);

// Moves each frame's exposure into `image`, a 1x1 R32_SFLOAT, for a context with the exposure_image option.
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

bool is_finite_and_not_negative(const ColorImage& picture);
void scale_color(ColorImage& picture, float factor);

}  // namespace vernier::tests
