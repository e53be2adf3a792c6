// Whatever a host may do, at random and for a long time, with new images on every frame.
#include <malloc.h>
#include <unistd.h>

#include <deque>
#include <fstream>

#include "core/random_host.hpp"
#include "picture/picture_test.hpp"
#include "picture/poisoned_context.hpp"
#include "runner/describe.hpp"
#include "support/long_runs.hpp"

namespace vernier::tests {
namespace {

constexpr float kPrefilled = 0.625F;

bool is_inside(const Place& place, uint32_t x, uint32_t y) {
    return x - place.offset.x < place.rectangle.width && y - place.offset.y < place.rectangle.height;
}

// One frame's images. Inputs are gentle enough for history to be kept, but for a few texels that hold anything.
class Shot {
public:
    Shot(Device& device, const vnr_context_desc& desc, const RandomFrame& frame, uint32_t seed, float padding)
        : device_(device), dice_(seed), padding_(padding), size_(tools::from_api(frame.color.rectangle)) {
        const float reach = desc.conventions.motion_units == VNR_MOTION_IN_PIXELS ? 1.5F : 0.03F;
        const auto color = [this](uint32_t x, uint32_t y, size_t channel) {
            return static_cast<float>((x / 5 + y / 3 + channel) % 3) * 0.4F + dice_.within(0, 0.05F);
        };
        const auto within = [this](float least, float most) {
            return [=, this](uint32_t, uint32_t, size_t) { return dice_.within(least, most); };
        };
        textures.color = input<ColorImage>(frame.color, Format::kRgba16f, color);
        textures.depth = input<tools::DepthImage>(frame.depth, Format::kR32f, within(0.2F, 0.8F));
        textures.motion = input<tools::MotionImage>(frame.motion, Format::kRg16f, within(-reach, reach));
        textures.reactive = input<tools::MaskImage>(frame.reactive, Format::kR16f, within(0, 0.3F));
        textures.exposure = input<tools::DepthImage>(frame.exposure, Format::kR32f, within(0.5F, 2));
        const Size size = tools::from_api(frame.output.image);
        output_.emplace(device, Format::kRgba16f, size, output_use(desc));
        output_->upload(ColorImage(size, kPrefilled).bytes());
        textures.output = output_->describe(frame.output.offset);
    }

    [[nodiscard]] ColorImage picture() const { return output_->picture(); }
    [[nodiscard]] Size size() const { return size_; }  // of the colour

    FrameTextures textures;

private:
    template <typename Image>
    FrameTextures::Rectangle input(const Place& place, Format format,
                                   const std::function<float(uint32_t x, uint32_t y, size_t channel)>& value) {
        if (!place.exists()) {
            return {};
        }
        constexpr std::array kOddities{NAN, INFINITY, -INFINITY, -1.0F, 0.0F, 1.0F, VNR_NO_MOTION, 65504.0F};
        const uint32_t one_odd_in = std::max(place.rectangle.width * place.rectangle.height / 2, 8U);
        Image image(tools::from_api(place.image), padding_);
        const size_t channels = image.values().size() / image.size().area();
        for_each_pixel(image.size(), [&](uint32_t x, uint32_t y) {
            for (size_t channel = 0; channel < channels && is_inside(place, x, y); ++channel) {
                image.at(x, y, channel) =
                    dice_.one_in(one_odd_in) ? kOddities[dice_.between(0, kOddities.size() - 1)] : value(x, y, channel);
            }
        });
        const HostImage& made = inputs_.emplace_back(device_, format, image.size());
        made.upload(image.bytes());
        return made.describe(place.offset);
    }

    Device& device_;
    Dice dice_;
    float padding_;
    Size size_;
    std::vector<HostImage> inputs_;
    std::optional<HostImage> output_;
};

testing::AssertionResult is_sound(const ColorImage& picture, const Place& place) {
    testing::AssertionResult result = testing::AssertionSuccess();
    for_each_pixel(picture.size(), [&](uint32_t x, uint32_t y) {
        for (size_t channel = 0; channel < 4; ++channel) {
            const tools::Half value = picture.at(x, y, channel);
            if (result && (is_inside(place, x, y) ? !value.isFinite() || value < 0 : value != kPrefilled)) {
                result = testing::AssertionFailure() << float{value} << " at " << x << ", " << y << ", " << channel;
            }
        }
    });
    return result;
}

class RandomFrames : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, RandomFrames, testing::ValuesIn(all_forms()), testing::PrintToStringParamName());

// One context has it easy. Its twin gets poison before a reset, NaN round its inputs, and a mistake before each frame.
void play_twins(Device& device, const Form& form, uint32_t seed) {
    RandomHost host(seed, form.upscaler, form.stage,
                    {.compute = has_compute(), .rotation = on_vulkan(), .inference = tested_inference()});
    PoisonedContext easy(device, host.desc(), host.quarter_turns());
    PoisonedContext twin(device, host.desc(), host.quarter_turns());
    Dice dice(seed);
    for (uint32_t index = 0; index < 24; ++index) {
        SCOPED_TRACE(testing::Message() << "frame " << index);
        const bool starts_afresh = index % 12 == 0;
        if (starts_afresh && index > 0) {
            host.resize();
            easy.resize(host.desc());
            twin.resize(host.desc());
        }
        const RandomFrame next = host.next_frame();
        if (starts_afresh || next.frame.reset) {
            easy.poison(0);
            twin.poison(dice.between(1, 8));
        }
        const Shot plain(device, host.desc(), next, seed + index, 0.5F);
        const Shot padded(device, host.desc(), next, seed + index, NAN);

        RandomFrame bad = next;
        const Refusal refusal = host.spoil(bad, dice);
        try {
            twin.record(bad.frame, Shot(device, host.desc(), bad, 0, 0).textures);
            ADD_FAILURE() << "a bad " << refusal.field << " was taken";
        } catch (const Error& error) {
            EXPECT_EQ(error.result(), refusal.id) << error.what();
            EXPECT_PRED_FORMAT2(testing::IsSubstring, refusal.field, error.what());
        }

        easy.record(next.frame, plain.textures);
        twin.record(next.frame, padded.textures);
        const ColorImage picture = plain.picture();
        ASSERT_TRUE(is_sound(picture, next.output));
        ASSERT_TRUE(same_bytes(padded.picture(), picture));
    }
}

TEST_P(RandomFrames, GiveFinitePicturesThatNoPaddingPoisonOrRefusedFrameChanges) {
    for (uint32_t run = 0; run < run_count(1); ++run) {
        SCOPED_TRACE(naming_seed(run));
        const std::unique_ptr<Device> float16_device = seed_of(run) % 2 == 0 ? open_float16_device() : nullptr;
        EXPECT_NO_THROW(play_twins(float16_device ? *float16_device : device_, GetParam(), seed_of(run)));
    }
}

// Leaves in `shots` the scene and the UI of the last frame, and then of this one.
FrameTextures shoot_finished(Device& device, const vnr_context_desc& desc, const RandomFrame& frame, uint32_t seed,
                             float padding, std::deque<Shot>& shots) {
    while (shots.size() > 2) shots.pop_front();
    FrameTextures textures = shots.emplace_back(device, desc, frame, seed, padding).textures;
    const Shot& ui = shots.emplace_back(device, desc, frame, seed + 1000, padding);
    if (desc.ui != VNR_UI_NONE) textures.ui = ui.textures.color;
    if (shots.size() > 2 && shots[0].size() == ui.size()) {
        textures.previous_color = shots[0].textures.color;
        if (desc.ui == VNR_UI_FOUND) textures.previous_ui = shots[1].textures.color;
    }
    return textures;
}

// A RandomHost's frames for interpolation: finished colour at display size, and two moments of each.
void play_interpolating_twins(Device& device, uint32_t seed) {
    RandomHost host(seed, vnr_upscaler_find("fast"), VNR_STAGE_COMPUTE, {.rotation = false});
    const auto describe = [&] {
        vnr_context_desc desc = host.desc();
        desc.interpolation = static_cast<vnr_interpolation>(VNR_INTERPOLATION_FULL + (seed + 2) % 3);
        desc.ui = static_cast<vnr_ui>((seed + 4) / 3 % 3);
        return desc;
    };
    PoisonedContext easy(device, describe());
    PoisonedContext twin(device, describe());
    Dice dice(seed);
    std::array<std::deque<Shot>, 2> shots;
    for (uint32_t index = 0; index < 24; ++index) {
        SCOPED_TRACE(testing::Message() << "frame " << index);
        const bool starts_afresh = index % 12 == 0;
        if (starts_afresh && index > 0) {
            host.resize();
            easy.resize(describe());
            twin.resize(describe());
        }
        RandomFrame next = host.next_frame();
        const vnr_size size = next.frame.display_size;
        const vnr_offset margin{size.width > 1 ? 2U : 0U, size.height > 1 ? 1U : 0U};
        next.color = {{size.width + 2 * margin.x, size.height + 2 * margin.y}, margin, size};
        next.reactive = {};
        next.frame.sharpness = 0;
        if (starts_afresh || next.frame.reset) {
            easy.poison(0);
            twin.poison(dice.between(1, 8));
        }
        const std::array textures{shoot_finished(device, describe(), next, seed + index, 0.5F, shots[0]),
                                  shoot_finished(device, describe(), next, seed + index, NAN, shots[1])};

        for (const bool same_frames : {false, true}) {
            next.frame.same_frames = same_frames;
            next.frame.moment = NAN;
            EXPECT_THROW(twin.record(next.frame, textures[1]), Error);
            next.frame.moment = std::min(dice.within(0, 1.1F), 1.0F);
            easy.record(next.frame, textures[0]);
            twin.record(next.frame, textures[1]);
            const ColorImage picture = shots[0].end()[-2].picture();
            ASSERT_TRUE(is_sound(picture, next.output));
            ASSERT_TRUE(same_bytes(shots[1].end()[-2].picture(), picture));
        }
    }
}

// The seed chooses the method and the UI: nine in a row have every pair.
TEST(RandomInterpolation, GivesFinitePicturesThatNoPaddingPoisonOrRefusedFrameChanges) {
    if (!has_compute()) GTEST_SKIP() << "Interpolation needs compute shaders.";
    const std::unique_ptr<Device> device = tools::open_device(test_device_options());
    for (uint32_t run = 0; run < run_count(1); ++run) {
        SCOPED_TRACE(naming_seed(run));
        EXPECT_NO_THROW(play_interpolating_twins(*device, seed_of(run)));
    }
}

// Of the whole process. On a software renderer that takes in every object and image of the driver's.
struct Footprint {
    Footprint() {
        const struct mallinfo2 heap = mallinfo2();
        heap_bytes = static_cast<int64_t>(heap.uordblks + heap.hblkhd);
        int64_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> resident_bytes;
        resident_bytes *= sysconf(_SC_PAGESIZE);
    }

    int64_t heap_bytes = 0;
    int64_t resident_bytes = 0;
};

// Each lap is the same 100 frames, shared among four contexts, each of which is resized twice.
TEST(LongRun, RepeatsItsPicturesAndTakesNoMoreMemory) {
    constexpr std::array kUpscalers{"quality", "fast", "sgsr2", "spatial"};
    constexpr uint32_t kFramesOfEach = 25;
    constexpr uint32_t kLapsToWarmUp = 2;
    const std::unique_ptr<Device> device = tools::open_device(test_device_options());
    std::array<std::unique_ptr<tools::Context>, kUpscalers.size()> contexts;
    const auto run_lap = [&] {
        std::array<std::optional<RandomHost>, kUpscalers.size()> hosts;
        for (size_t view = 0; view < hosts.size(); ++view) {
            const vnr_stage stage = has_compute() && view % 2 == 0 ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
            hosts[view].emplace(seed_of(0), vnr_upscaler_find(kUpscalers[view]), stage,
                                RandomHost::Abilities{.compute = has_compute(), .rotation = false});
            if (!contexts[view]) {
                contexts[view] = device->create_context(hosts[view]->desc(), Format::kRgba16f);
            }
        }
        Clip pictures;
        for (uint32_t index = 0; index < kFramesOfEach; ++index) {
            std::vector<Shot> shots;
            for (size_t view = 0; view < hosts.size(); ++view) {
                if (index % 13 == 0) {
                    hosts[view]->resize();
                    contexts[view]->resize(hosts[view]->desc());
                }
                const RandomFrame next = hosts[view]->next_frame();
                const Shot& shot = shots.emplace_back(*device, hosts[view]->desc(), next, index, NAN);
                contexts[view]->record(next.frame, shot.textures);
            }
            std::ranges::transform(shots, std::back_inserter(pictures), &Shot::picture);
        }
        return pictures;
    };
    SCOPED_TRACE(naming_seed(0));
    const Clip first = run_lap();
    const auto run_laps = [&](uint32_t count) {
        for (uint32_t lap = 0; lap < count; ++lap) {
            ASSERT_TRUE(std::ranges::equal(run_lap(), first, same_bytes)) << "lap " << lap;
        }
    };
    run_laps(kLapsToWarmUp - 1);
    const Footprint before;
    const uint32_t laps = run_count(2);
    run_laps(laps);
    const Footprint after;

    const int64_t frames = int64_t{laps} * kFramesOfEach * kUpscalers.size();
    std::cout << frames << " frames: the heap went from " << before.heap_bytes << " to " << after.heap_bytes
              << " bytes, and resident memory from " << before.resident_bytes << " to " << after.resident_bytes << "\n";
    // The validation layer keeps about 30 bytes of each frame, and the allocator's own caches wander.
    const int64_t kept_by_layer = on_vulkan() && test_device_options().on_message ? 48 * frames : 0;
    EXPECT_LT(after.heap_bytes - before.heap_bytes, kept_by_layer + (32 << 10));
    EXPECT_LT(after.resident_bytes - before.resident_bytes, 4 << 20);
}

}  // namespace
}  // namespace vernier::tests
