#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>

#include "cli/auto_option.hpp"
#include "cli/commands.hpp"
#include "cli/debug_view_option.hpp"
#include "cli/device_option.hpp"
#include "cli/picture_jobs.hpp"
#include "cli/progress.hpp"
#include "cli/replay_dump.hpp"
#include "cli/reports.hpp"
#include "cli/upscale_pictures.hpp"
#include "cli/variant.hpp"
#include "runner/describe.hpp"
#include "runner/replay.hpp"
#include "runner/upscale_runner.hpp"
#include "sequence/exr.hpp"
#include "sequence/task_queue.hpp"
#include "sequence/tone_map.hpp"

namespace vernier::tools {
namespace {

// Spares reading the images that these options would ignore.
void forget_unused_files(Sequence& sequence, const vnr_options& options) {
    for (Frame& frame : sequence.frames) {
        if (options.motion == VNR_MOTION_CAMERA) frame.files.motion.clear();
        if (!options.reactive_mask) frame.files.reactive.clear();
    }
}

vnr_options options_for(const FrameFiles& files, vnr_options options) {
    options.motion = files.motion.empty() ? VNR_MOTION_CAMERA : VNR_MOTION_IMAGE;
    options.reactive_mask = !files.reactive.empty();
    return options;
}

// Any frame may lack motion vectors or a mask, and a context must know all its options beforehand.
std::vector<vnr_options> distinct_options(const Sequence& sequence, const vnr_options& chosen) {
    std::vector<vnr_options> distinct;
    for (const Frame& frame : sequence.frames) {
        const vnr_options options = options_for(frame.files, chosen);
        const auto same = [&](const vnr_options& other) {
            return other.motion == options.motion && other.reactive_mask == options.reactive_mask;
        };
        if (std::ranges::none_of(distinct, same)) distinct.push_back(options);
    }
    return distinct;
}

// The smallest and the largest, on each axis.
std::pair<Size, Size> render_size_range(const Sequence& sequence) {
    Size smallest = sequence.frames.front().parameters.render_size;
    Size largest = smallest;
    for (const Frame& frame : sequence.frames) {
        const Size size = frame.parameters.render_size;
        smallest = {std::min(smallest.width, size.width), std::min(smallest.height, size.height)};
        largest = {std::max(largest.width, size.width), std::max(largest.height, size.height)};
    }
    return {smallest, largest};
}

bool is_jittered(const Sequence& sequence) {
    return std::ranges::any_of(sequence.frames,
                               [](const Frame& frame) { return frame.parameters.jitter != std::array<float, 2>{}; });
}

ColorImage upscale_frame(UpscaleRunner& runner, const Sequence& sequence, size_t index, const vnr_options& chosen,
                         float sharpness, vnr_debug_view view, const FrameImages& images) {
    const vnr_options options = options_for(sequence.frames[index].files, chosen);
    vnr_frame frame = describe_frame(sequence.frames[index].parameters, sharpness);
    frame.options = &options;
    frame.debug_view = view;
    try {
        return runner.run(frame, images);
    } catch (const Error& error) {
        throw std::runtime_error(fmt::format("frame {}: {}", index, error.what()));
    }
}

void print_forms(const UpscaleReport& report) {
    if (report.inference() != VNR_INFERENCE_AUTO) fmt::print("  inference: {}\n", name_of(report.inference()));
    for (const FormFlag& flag : kFormFlags) {
        if (const size_t frames = report.frames_with(flag)) fmt::print("  {}: {} of them\n", flag.name, frames);
    }
}

class UpscaleCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("INPUT", input_, "A PNG, JPEG or OpenEXR picture, a folder of them, or a sequence's folder");
        arguments.path("OUTPUT", output_, "The picture to write, or the folder for the results");
        arguments.text("--upscaler", upscaler_id_,
                       fmt::format("{}; by default {} for pictures and {} for a sequence", kUpscalerHelp,
                                   kDefaultPictureUpscaler, kDefaultUpscaler)
                           .c_str());
        arguments.number("--scale", enlargement_.scale, 1.0F, kLargestPictureScale,
                         "For pictures: how many times larger; by default 2");
        arguments.size("--size", enlargement_.size, "For pictures: the result's size, in place of --scale");
        declare_budget(arguments, budget_,
                       "With --upscaler auto and a sequence: milliseconds for a frame; by default any");
        variant_.declare(arguments);
        debug_view_.declare(arguments);
        device_.declare_with_validation(arguments);
        arguments.vendor_libraries();
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        if (!std::filesystem::exists(input_)) {
            throw std::runtime_error(input_.string() + " is missing; give a picture, a folder of them, or a sequence");
        }
        if (budget_ > 0 && (!names_auto(upscaler_id_) || names_pictures(input_))) {
            throw std::runtime_error("--budget is for --upscaler auto on a sequence");
        }
        return names_pictures(input_) ? run_on_pictures() : run_on_sequence();
    }

private:
    [[nodiscard]] const vnr_upscaler& upscaler_or(const char* default_id) const {
        const vnr_upscaler& upscaler =
            find_upscaler(upscaler_id_.empty() ? variant_.default_upscaler(default_id) : upscaler_id_);
        debug_view_.require_of(upscaler);
        return upscaler;
    }

    // Puts the pick in place of `auto`. Only a budget makes it measure, so that without one a device gives the same
    // bytes on every run.
    ExitStatus choose(Size display_size, std::pair<Size, Size> render_sizes, bool color_only) {
        constexpr double kWarmUpSeconds = 0.3;
        const float budget = budget_ > 0 ? budget_ : std::numeric_limits<float>::infinity();
        AutoQuestion question = auto_question(variant_, display_size, render_sizes.second, budget);
        question.wishes.min_render_size = to_api(render_sizes.first);
        question.wishes.color_only = color_only;
        return device_.with_device(device_.options(variant_.wants_float16(true)), [&](Device& device) {
            const BenchmarkSettings settings = {
                .auto_exposure = variant_.auto_exposure, .sharpness = variant_.sharpness, .seconds = kWarmUpSeconds};
            const vnr_auto_pick pick =
                (budget_ > 0 ? Benchmark(device, settings).measure(question) : pick_by_rules(device, question)).pick;
            if (!json_) {
                fmt::print("{} picks {}{}\n", kAutoId, to_string(pick.choice), pick.fits ? "" : ", as nothing fits");
            }
            upscaler_id_ = pick.choice.upscaler->id;
            variant_.adopt(pick.choice);
        });
    }

    ExitStatus run_on_pictures() {
        if (enlargement_.scale > 0 && enlargement_.size.area() > 0) {
            throw std::runtime_error("give --scale or --size, not both");
        }
        if (variant_.network.has_weights()) throw std::runtime_error("--weights is for a sequence, not for pictures");
        if (enlargement_.scale == 0) enlargement_.scale = kDefaultPictureScale;
        const ExitStatus chosen =
            names_auto(upscaler_id_) ? choose(kUsualDisplay, {kUsualRender, kUsualRender}, true) : ExitStatus::kDone;
        const vnr_upscaler& upscaler = upscaler_or(kDefaultPictureUpscaler);
        return std::max(chosen, upscale_pictures({input_, output_, upscaler, enlargement_, variant_, json_}, device_));
    }

    ExitStatus run_on_sequence() {
        const auto start = std::chrono::steady_clock::now();
        Sequence sequence = read_sequence(input_);
        if (enlargement_.scale > 0 || enlargement_.size.area() > 0) {
            throw std::runtime_error("--scale and --size are for pictures; a sequence has its own display size");
        }
        require_separate_output(sequence, output_);

        const std::pair<Size, Size> render_sizes = render_size_range(sequence);
        const ExitStatus chosen = names_auto(upscaler_id_)
                                      ? choose(sequence.display_size, render_sizes, !is_jittered(sequence))
                                      : ExitStatus::kDone;
        UpscaleReport report;
        const ExitStatus status =
            sequence.dump ? run_as_host(sequence, report) : run_plain(sequence, render_sizes, report);
        report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (json_) {
            fmt::print("{}", to_json(report));
        } else {
            fmt::print("Upscaled {} frames to {} with {} on {} in {:.1f} s: {}\n", report.forms.size(),
                       to_string(sequence.display_size), report.context.upscaler->id, to_string(report.device),
                       report.seconds, output_.string());
            print_forms(report);
        }
        return std::max(chosen, status);
    }

    ExitStatus run_as_host(const Sequence& sequence, UpscaleReport& report) const {
        const ReplayJob job = {sequence, output_, upscaler_or(sequence.dump->upscaler.c_str()), variant_,
                               debug_view_.view()};
        DeviceOptions options = device_.is_named() ? device_.options() : device_options_of(*sequence.dump);
        options.prefer_float16 = variant_.wants_float16(sequence.dump->shader_float16 || job.upscaler.takes_weights);
        return device_.with_device(options, [&](Device& device) { replay_dump(job, device, report); });
    }

    ExitStatus run_plain(Sequence& sequence, std::pair<Size, Size> render_sizes, UpscaleReport& report) const {
        const vnr_upscaler& upscaler = upscaler_or(kDefaultUpscaler);
        vnr_context_desc desc =
            variant_.context_desc(upscaler, sequence.display_size, render_sizes.second, sequence.depth);
        forget_unused_files(sequence, desc.options);
        for (Frame& frame : sequence.frames) frame.parameters.has_exposure &= !variant_.auto_exposure;
        const std::vector<vnr_options> options = distinct_options(sequence, desc.options);
        desc.debug_views = debug_view_.view() != VNR_DEBUG_VIEW_NONE;
        desc.options = options.front();
        desc.other_options = options.data() + 1;
        desc.other_option_count = static_cast<uint32_t>(options.size() - 1);

        report.context = desc;
        report.output = output_;
        return device_.with_device(device_.options(variant_.wants_float16(upscaler.takes_weights)),
                                   [&](Device& device) {
                                       report.device = device.properties();
                                       report.choice = {variant_.sharpness, report.device.float16};
                                       report.forms = upscale(device, desc, sequence);
                                   });
    }

    // While the GPU works on one frame, other threads read later ones and write earlier ones. Returns each one's form.
    [[nodiscard]] std::vector<vnr_form> upscale(Device& device, const vnr_context_desc& desc,
                                                const Sequence& sequence) const {
        const auto read = [&](size_t index) {
            FrameImages images = read_frame_images(sequence, index);
            if (variant_.tone_mapped) tone_map(images.color, sequence.frames[index].parameters.exposure);
            return images;
        };
        const auto write = [&](size_t index, ColorImage& result) {
            if (variant_.tone_mapped) undo_tone_map(result, sequence.frames[index].parameters.exposure);
            write_exr(output_ / frame_file_name(index), result,
                      desc.options.alpha == VNR_ALPHA_UPSCALED ? ExrAlpha::kWritten : ExrAlpha::kLeftOut);
        };
        UpscaleRunner runner(device, desc);
        Progress progress("Upscaling", sequence.frames.size());
        std::vector<vnr_form> forms;
        TaskQueue<void> writes;
        produce_ahead(sequence.frames.size(), read, [&](size_t index, const FrameImages& images) {
            ColorImage result =
                upscale_frame(runner, sequence, index, desc.options, variant_.sharpness, debug_view_.view(), images);
            forms.push_back(runner.form());
            if (writes.full()) writes.pop();
            writes.push([&write, index, result = std::move(result)]() mutable { write(index, result); });
            progress.advance();
        });
        writes.drain();
        return forms;
    }

    std::filesystem::path input_;
    std::filesystem::path output_;
    std::string upscaler_id_;
    float budget_ = 0;
    Enlargement enlargement_;
    Variant variant_;
    DebugViewOption debug_view_;
    DeviceOption device_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_upscale_command() { return std::make_unique<UpscaleCommand>(); }

}  // namespace vernier::tools
