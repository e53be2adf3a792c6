#include "runner/benchmark.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "gpu/commands.hpp"
#include "runner/bench_scene.hpp"
#include "runner/describe.hpp"
#include "runner/gpu_frame.hpp"
#include "sequence/task_queue.hpp"
#include "sequence/tone_map.hpp"

namespace vernier::tools {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint32_t kFramesInFlight = 4;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

struct LoopFrame {
    vnr_frame description;
    GpuInputs inputs;
};

struct Sample {
    double record_seconds = 0;
    vnr_timings timings{};
};

template <typename Figure>
double median(const std::vector<Sample>& samples, const Figure& figure) {
    std::vector<double> values(samples.size());
    std::ranges::transform(samples, values.begin(), figure);
    std::ranges::sort(values);
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

std::vector<LoopFrame> upload_scene(const gpu::Device& device, const vnr_context_desc& desc,
                                    const BenchmarkSettings& settings, const vnr_vk_requirements& requirements) {
    const BenchScene scene = {{desc.max_render_size.width, desc.max_render_size.height}, settings.still};
    const float ratio = static_cast<float>(desc.display_size.width) / static_cast<float>(scene.render_size.width);
    const auto jitter = [&](size_t frame) { return vnr_upscaler_jitter(desc.upscaler, frame, ratio).offset; };
    const auto draw = [&](size_t frame) {
        FrameImages images = scene.draw(frame, jitter(frame));
        if (desc.conventions.color == VNR_COLOR_TONE_MAPPED) tone_map(images.color, 1.0F);
        return images;
    };
    std::vector<LoopFrame> loop;
    produce_ahead(BenchScene::kFrames, draw, [&](size_t frame, const FrameImages& images) {
        FrameParameters parameters = scene.parameters(frame, jitter(frame));
        parameters.has_exposure = !settings.auto_exposure;
        loop.push_back({describe_frame(parameters, settings.sharpness), GpuInputs(device, requirements)});
        gpu::run_once(device, [&](VkCommandBuffer commands) { loop.back().inputs.upload(commands, images); });
    });
    return loop;
}

// Plays the loop with kFramesInFlight frames queued.
class Player {
public:
    Player(const gpu::Device& device, const vnr_context_desc& desc, const BenchmarkSettings& settings,
           const GpuContext& context)
        : context_(context.handle.get()),
          stay_awake_(device.properties().deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU),
          loop_(upload_scene(device, desc, settings, context.requirements)),
          output_(device, context.requirements, desc) {
        for (uint32_t slot = 0; slot < kFramesInFlight; ++slot) slots_.emplace_back(device, settings.queue);
    }

    // Plays at least kFramesInFlight frames, and waits for the last.
    std::vector<Sample> play(double seconds) {
        const uint64_t first = submitted_ + 1;
        std::vector<Sample> samples;
        const auto finish_oldest = [&] {
            gpu::Commands& oldest = slot_of(++completed_);
            // A game's render thread is awake when it records. One that has just slept takes several times as long.
            while (stay_awake_ && !oldest.finished()) std::this_thread::yield();
            oldest.wait();
            check(vnr_context_timings(context_, completed_, &samples[completed_ - first].timings));
        };
        const Clock::time_point start = Clock::now();
        while (samples.size() < kFramesInFlight || seconds_since(start) < seconds) {
            if (submitted_ - completed_ == kFramesInFlight) finish_oldest();
            samples.push_back({.record_seconds = submit_next()});
        }
        while (completed_ < submitted_) finish_oldest();
        return samples;
    }

private:
    gpu::Commands& slot_of(uint64_t frame_number) { return slots_[frame_number % slots_.size()]; }

    // Returns the seconds that recording took.
    double submit_next() {
        const LoopFrame& next = loop_[submitted_ % loop_.size()];
        vnr_frame frame = next.description;
        frame.frame_number = ++submitted_;
        frame.completed_frame = completed_;

        gpu::Commands& slot = slot_of(submitted_);
        VkCommandBuffer commands = slot.begin();
        gpu::full_barrier(commands);  // Or this frame's first timestamp could be taken while the last frame still runs.
        const vnr_vk_frame vk_frame = next.inputs.frame(commands, output_.describe());
        const Clock::time_point start = Clock::now();
        check(vnr_vk_record(context_, &frame, &vk_frame));
        const double seconds = seconds_since(start);
        slot.submit();
        return seconds;
    }

    vnr_context* context_;
    bool stay_awake_;  // not when the CPU is the device
    std::vector<LoopFrame> loop_;
    GpuOutput output_;
    std::vector<gpu::Commands> slots_;
    uint64_t submitted_ = 0;
    uint64_t completed_ = 0;
};

}  // namespace

BenchmarkResult run_benchmark(const gpu::Device& device, vnr_context_desc desc, const BenchmarkSettings& settings) {
    desc.frames_in_flight = kFramesInFlight;
    desc.timers = true;
    const UniqueDevice vernier_device = create_vernier_device(device);
    const Clock::time_point start = Clock::now();
    const GpuContext context(*vernier_device, desc, {.queue_family_index = settings.queue.family});
    BenchmarkResult result = {.create_ms = 1e3 * seconds_since(start)};
    check(vnr_context_memory(context.handle.get(), &result.memory));

    Player player(device, desc, settings, context);
    player.play(settings.seconds / 2);
    const std::vector<Sample> samples = player.play(settings.seconds);

    check(vnr_context_form(context.handle.get(), &result.form));
    result.frames = samples.size();
    result.record_us = 1e6 * median(samples, [](const Sample& sample) { return sample.record_seconds; });
    result.gpu_ms = median(samples, [](const Sample& sample) { return sample.timings.total_milliseconds; });
    const vnr_timings& last = samples.back().timings;
    for (uint32_t pass = 0; pass < last.pass_count; ++pass) {
        result.pass_ms.emplace_back(last.passes[pass].name, median(samples, [pass](const Sample& sample) {
                                        return sample.timings.passes[pass].milliseconds;
                                    }));
    }
    return result;
}

}  // namespace vernier::tools
