#include "runner/benchmark.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <tuple>

#include "gpu/pipeline_watch.hpp"
#include "runner/bench_scene.hpp"
#include "runner/describe.hpp"
#include "runner/input_textures.hpp"
#include "sequence/task_queue.hpp"
#include "sequence/tone_map.hpp"

namespace vernier::tools {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint32_t kFramesInFlight = Device::kBatchesInFlight;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

struct LoopFrame {
    vnr_frame description;
    InputTextures inputs;
};

struct TimedFrame {
    double record_seconds = 0;
    vnr_timings timings{};
};

template <typename Figure>
double median(const std::vector<TimedFrame>& samples, const Figure& figure) {
    std::vector<double> values(samples.size());
    std::ranges::transform(samples, values.begin(), figure);
    std::ranges::sort(values);
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

bool interpolates(const vnr_context_desc& desc) { return desc.interpolation != VNR_INTERPOLATION_NONE; }

// With every input that an upscaler may read, so that all of them can share it.
std::vector<LoopFrame> upload_scene(Device& device, vnr_context_desc desc, const BenchmarkSettings& settings) {
    desc.upscaler = vnr_upscaler_find("quality");
    desc.options = {.motion = VNR_MOTION_IMAGE, .reactive_mask = true};
    const BenchScene scene = {from_api(desc.max_render_size), settings.still};
    const float ratio = static_cast<float>(desc.display_size.width) / static_cast<float>(scene.render_size.width);
    const auto jitter = [&](size_t frame) { return vnr_upscaler_jitter(desc.upscaler, frame, ratio).offset; };
    const auto draw = [&](size_t frame) {
        FrameImages images = scene.draw(frame, jitter(frame));
        if (interpolates(desc))
            images.color = BenchScene{from_api(desc.display_size), settings.still}.draw(frame, {}).color;
        if (desc.conventions.color == VNR_COLOR_TONE_MAPPED) tone_map(images.color, 1.0F);
        return images;
    };
    std::vector<LoopFrame> loop;
    produce_ahead(BenchScene::kFrames, draw, [&](size_t frame, const FrameImages& images) {
        FrameParameters parameters = scene.parameters(frame, jitter(frame));
        parameters.has_exposure = !settings.auto_exposure;
        loop.push_back({describe_frame(parameters, 0), InputTextures(device)});
        loop.back().inputs.upload(images, desc, loop.back().description);
    });
    return loop;
}

// Of a frame that has ended. OpenGL's queries may lag behind its fences, and it withholds for good the times that a
// change of the GPU's clocks has spoilt: those come back with no passes.
vnr_timings timings_of(const Context& context, uint64_t frame_number) {
    constexpr double kPatience = 0.01;  // seconds
    const Clock::time_point start = Clock::now();
    vnr_timings timings{};
    vnr_result result = VNR_OK;
    do {
        result = vnr_context_timings(context.handle(), frame_number, &timings);
    } while (result == VNR_ERROR_NOT_READY && seconds_since(start) < kPatience);
    if (result != VNR_ERROR_NOT_READY) check(result);
    return timings;
}

// All that upload_scene's images depend on.
auto inputs_of(const vnr_context_desc& desc) {
    return std::tuple(from_api(desc.max_render_size), from_api(desc.display_size), desc.conventions.color,
                      interpolates(desc));
}

vnr_context_desc with_timers(vnr_context_desc desc) {
    desc.frames_in_flight = kFramesInFlight;
    desc.timers = true;
    return desc;
}

}  // namespace

struct Benchmark::Scene {
    decltype(inputs_of({})) inputs;
    std::vector<LoopFrame> loop;
};

// One context at work on the scene's loop.
class Benchmark::Player {
public:
    // Frames have the images that `inputs` reads: a chooser may try more than the context can.
    Player(Benchmark& benchmark, Context& context, const vnr_context_desc& desc, const vnr_context_desc& inputs,
           TextureUse use)
        : device_(benchmark.device_),
          context_(context),
          loop_(benchmark.scene_for(inputs).loop),
          inputs_(inputs),
          sharpness_(desc.options.sharpen ? benchmark.settings_.sharpness : 0),
          overwrites_(desc.options.alpha != VNR_ALPHA_UNTOUCHED),
          output_(device_.create_texture({benchmark.settings_.output, from_api(desc.display_size), use})) {
        if (desc.options.exposure_image) {
            exposure_ = device_.create_texture({Format::kR32f, {1, 1}});
            exposure_->upload(std::as_bytes(std::span(&loop_.front().description.exposure, 1)));
        }
        device_.finish();
    }

    // Returns the seconds until it has ended.
    double play_one() {
        const Clock::time_point start = Clock::now();
        submit_next();
        finish_oldest();
        return seconds_since(start);
    }

    // Keeps kFramesInFlight frames queued. Plays at least that many, and waits for the last.
    std::vector<TimedFrame> play(double seconds) {
        const uint64_t first = submitted_ + 1;
        std::vector<TimedFrame> samples;
        const auto time_oldest = [&] {
            finish_oldest();
            samples[completed_ - first].timings = timings_of(context_, completed_);
        };
        const Clock::time_point start = Clock::now();
        while (samples.size() < kFramesInFlight || seconds_since(start) < seconds) {
            if (submitted_ - completed_ == kFramesInFlight) time_oldest();
            samples.push_back({.record_seconds = submit_next()});
        }
        while (completed_ < submitted_) time_oldest();
        return samples;
    }

    // Until the chooser has had all the trials that it is prepared for. Returns the number of frames.
    size_t play_trials(Chooser& chooser) {
        const uint64_t before = submitted_;
        while (chooser.pick().state == VNR_AUTO_MEASURING) {
            if (submitted_ - completed_ == kFramesInFlight) finish_oldest();
            submit_next(&chooser);
        }
        while (completed_ < submitted_) finish_oldest();
        return submitted_ - before;
    }

private:
    // Returns the seconds that recording took.
    double submit_next(Chooser* chooser = nullptr) {
        const LoopFrame& next = loop_[submitted_ % loop_.size()];
        vnr_frame frame = next.description;
        if (!inputs_.upscaler->temporal) frame.jitter = {};
        frame.sharpness = sharpness_;
        frame.frame_number = ++submitted_;
        frame.completed_frame = completed_;
        FrameTextures textures = next.inputs.textures_for(inputs_);
        textures.exposure = {exposure_.get()};
        textures.output = {.texture = output_.get(), .overwritten = overwrites_};
        if (interpolates(inputs_))
            textures.previous_color = loop_[(submitted_ + loop_.size() - 2) % loop_.size()].inputs.textures().color;

        if (chooser != nullptr) chooser->record(frame, textures);
        device_.barrier();  // Or this frame's first timestamp could be taken while the last frame still runs.
        const Clock::time_point start = Clock::now();
        context_.record(frame, textures);
        const double seconds = seconds_since(start);
        device_.submit();
        return seconds;
    }

    void finish_oldest() {
        // A game's render thread is awake when it records. One that has just slept takes several times as long.
        while (!device_.properties().is_cpu && !device_.oldest_has_finished()) std::this_thread::yield();
        device_.wait_for_oldest();
        ++completed_;
    }

    Device& device_;
    Context& context_;
    const std::vector<LoopFrame>& loop_;
    vnr_context_desc inputs_;
    float sharpness_;
    bool overwrites_;
    std::unique_ptr<Texture> output_, exposure_;
    uint64_t submitted_ = 0;
    uint64_t completed_ = 0;
};

AutoResult pick_by_rules(Device& device, const AutoQuestion& question, Format output) {
    const std::unique_ptr<Chooser> chooser = device.create_chooser(question, output);
    return {candidates(chooser->handle()), chooser->pick().choice, chooser->pick()};
}

Benchmark::Benchmark(Device& device, const BenchmarkSettings& settings) : device_(device), settings_(settings) {}

Benchmark::~Benchmark() = default;

const Benchmark::Scene& Benchmark::scene_for(const vnr_context_desc& desc) {
    if (!scene_ || scene_->inputs != inputs_of(desc)) {
        scene_.reset();
        scene_ = std::make_unique<Scene>(Scene{inputs_of(desc), upload_scene(device_, desc, settings_)});
    }
    return *scene_;
}

AutoResult Benchmark::measure(const AutoQuestion& question) {
    const std::unique_ptr<Chooser> chooser = device_.create_chooser(question, settings_.output);
    AutoResult result = {.by_rules = chooser->pick().choice};
    if (!chooser->pick().is_final) {
        TextureUse use;
        for (const vnr_auto_candidate& candidate : candidates(chooser->handle())) {
            (candidate.options.stage == VNR_STAGE_COMPUTE ? use.compute_output : use.fragment_output) = true;
        }
        vnr_context_desc desc = with_timers(question.context);
        desc.upscaler = result.by_rules.upscaler;
        desc.options = result.by_rules.options;
        const std::unique_ptr<Context> context = device_.create_context(desc, settings_.output);
        Player player(*this, *context, desc, question.context, use);
        while (!chooser->pick().is_final) {
            const Clock::time_point start = Clock::now();
            check(vnr_auto_prepare(chooser->handle()));
            result.prepare_ms += 1e3 * seconds_since(start);
            player.play(settings_.seconds);  // A game's GPU would not have been idle.
            result.frames += player.play_trials(*chooser);
        }
    }
    result.candidates = candidates(chooser->handle());
    result.pick = chooser->pick();
    return result;
}

gpu::PassStatistics Benchmark::statistics(const vnr_context_desc& desc) {
    const std::unique_ptr<Context> context = device_.create_context(with_timers(desc), settings_.output);
    Player player(*this, *context, desc, desc, output_use(desc));
    for (uint32_t frame = 0; frame < kFramesInFlight; ++frame) player.play_one();  // Past the forms of a reset.
    gpu::PipelineWatch watch;                                                      // Recording changes it.
    player.play_one();
    return watch.statistics();
}

BenchmarkResult Benchmark::run(vnr_context_desc desc) {
    desc = with_timers(desc);
    const auto create_context = [&](double& milliseconds) {
        const Clock::time_point start = Clock::now();
        std::unique_ptr<Context> context = device_.create_context(desc, settings_.output);
        milliseconds = 1e3 * seconds_since(start);
        return context;
    };
    BenchmarkResult result;
    device_.start_shader_cache();
    std::unique_ptr<Context> context = create_context(result.create_ms);
    check(vnr_context_memory(context->handle(), &result.memory));

    Player player(*this, *context, desc, desc, output_use(desc));
    result.first_frame_ms = 1e3 * player.play_one();
    player.play(0);  // The frames after a reset may run other shaders, whose compiling must not use up the warm-up.
    player.play(settings_.seconds / 2);
    const Clock::time_point start = Clock::now();
    std::vector<TimedFrame> samples = player.play(settings_.seconds);
    result.interval_ms = 1e3 * seconds_since(start) / static_cast<double>(samples.size());
    std::erase_if(samples, [](const TimedFrame& sample) { return sample.timings.pass_count == 0; });
    if (samples.empty()) throw std::runtime_error(std::string("no frame was timed: ") + vnr_error_message());
    result.form = context->form();

    context.reset();
    context = create_context(result.warm_create_ms);

    result.frames = samples.size();
    result.record_us = 1e6 * median(samples, [](const TimedFrame& sample) { return sample.record_seconds; });
    result.gpu_ms = median(samples, [](const TimedFrame& sample) { return sample.timings.total_milliseconds; });
    const vnr_timings& last = samples.back().timings;
    for (uint32_t pass = 0; pass < last.pass_count; ++pass) {
        result.pass_ms.emplace_back(last.passes[pass].name, median(samples, [pass](const TimedFrame& sample) {
                                        return sample.timings.passes[pass].milliseconds;
                                    }));
    }
    return result;
}

}  // namespace vernier::tools
