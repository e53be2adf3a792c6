#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "cli/commands.hpp"
#include "cli/device_option.hpp"
#include "cli/progress.hpp"
#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "runner/describe.hpp"
#include "runner/interpolation_runner.hpp"
#include "sequence/exr.hpp"
#include "sequence/task_queue.hpp"
#include "sequence/tone_map.hpp"

namespace vernier::tools {
namespace {

class InterpolateCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("SEQUENCE", input_, "A sequence's folder");
        arguments.path("OUTPUT", output_, "The folder for the results: 0007.exr lies between frames 6 and 7");
        arguments.text("--color", color_, "The real frames: a folder that `vernier upscale` wrote, or reference");
        arguments.choice("--method", method_, {kInterpolationNames.begin(), kInterpolationNames.end()},
                         "vectors does without optical flow, and color without depth and motion");
        arguments.number("--moment", moment_, kEarliestMoment, 1.0F, "How far from the earlier frame to the later");
        arguments.flag("--camera-motion", camera_motion_, "Take motion from depth; ignore motion vectors");
        arguments.flag("--tone-mapped", tone_mapped_, "Use the shaders for display-range colour");
        device_.declare_with_validation(arguments);
        arguments.vendor_libraries(/*for_generation=*/true);
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        const auto start = std::chrono::steady_clock::now();
        if (color_.empty())
            throw std::runtime_error("give --color: a folder that `vernier upscale` wrote, or reference");
        Sequence sequence = read_sequence(input_);
        require_separate_output(sequence, output_);
        const std::vector<size_t> frames = real_frames(sequence);

        InterpolateReport report = {.context = describe(sequence, frames), .output = output_, .moment = moment_};
        forget_unused_files(sequence, report.context);
        const ExitStatus status = device_.with_device(device_.options(), [&](Device& device) {
            report.device = device.properties();
            report.frames = interpolate(device, report.context, sequence, frames);
        });
        report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (json_) {
            fmt::print("{}", to_json(report));
        } else {
            fmt::print("Generated {} frames of {} by the {} method on {} in {:.1f} s: {}\n", report.frames,
                       to_string(sequence.display_size), method_, to_string(report.device), report.seconds,
                       output_.string());
        }
        return status;
    }

private:
    static constexpr float kEarliestMoment = 0.01F;

    [[nodiscard]] bool takes_references() const { return color_ == "reference"; }

    // The numbers of those that have a finished picture.
    [[nodiscard]] std::vector<size_t> real_frames(const Sequence& sequence) const {
        if (!takes_references()) {
            if (!std::filesystem::is_directory(color_)) {
                throw std::runtime_error(fmt::format("--color {} is not a folder, nor the word reference", color_));
            }
            if (std::filesystem::exists(output_) && std::filesystem::equivalent(color_, output_)) {
                throw std::runtime_error("OUTPUT is the folder of --color, whose frames it would replace");
            }
        }
        std::vector<size_t> frames;
        for (size_t index = 0; index < sequence.frames.size(); ++index) {
            if (!takes_references() || !sequence.frames[index].files.reference.empty()) frames.push_back(index);
        }
        if (std::ranges::adjacent_find(frames, [](size_t a, size_t b) { return a + 1 == b; }) == frames.end()) {
            throw std::runtime_error(fmt::format("{} has no two frames in a row{}", input_.string(),
                                                 takes_references() ? " with a reference" : ""));
        }
        return frames;
    }

    [[nodiscard]] vnr_context_desc describe(const Sequence& sequence, const std::vector<size_t>& frames) const {
        vnr_context_desc desc = {.upscaler = vnr_upscaler_find("vendor.ffx"),
                                 .display_size = to_api(sequence.display_size),
                                 .conventions = describe_conventions(sequence.depth),
                                 .options = {.stage = VNR_STAGE_COMPUTE},
                                 .interpolation = find_interpolation(method_)};
        if (tone_mapped_ || sequence.tone_mapped) desc.conventions.color = VNR_COLOR_TONE_MAPPED;
        for (const size_t index : frames) {
            const Size size = sequence.frames[index].parameters.render_size;
            desc.max_render_size = {std::max(desc.max_render_size.width, size.width),
                                    std::max(desc.max_render_size.height, size.height)};
            if (!camera_motion_ && !sequence.frames[index].files.motion.empty()) {
                desc.options.motion = sequence.motion_only_on_objects ? VNR_MOTION_OBJECTS : VNR_MOTION_IMAGE;
            }
        }
        return desc;
    }

    static void forget_unused_files(Sequence& sequence, const vnr_context_desc& desc) {
        const bool color_alone = desc.interpolation == VNR_INTERPOLATION_COLOR;
        for (Frame& frame : sequence.frames) {
            frame.files.reactive.clear();
            if (color_alone || desc.options.motion == VNR_MOTION_CAMERA) frame.files.motion.clear();
        }
    }

    // Returns how many frames it wrote.
    [[nodiscard]] size_t interpolate(Device& device, vnr_context_desc desc, const Sequence& sequence,
                                     const std::vector<size_t>& frames) const {
        const bool maps_tones = tone_mapped_ && !sequence.tone_mapped;
        const auto read = [&](size_t place) {
            const size_t index = frames[place];
            FrameImages images = read_frame_images(sequence, index);
            images.color = takes_references() ? read_reference(sequence, index) : read_result(sequence, color_, index);
            if (maps_tones) tone_map(images.color, sequence.frames[index].parameters.exposure);
            return images;
        };
        const auto write = [&](size_t index, ColorImage& result) {
            if (maps_tones) {
                undo_tone_map(result, std::lerp(sequence.frames[index - 1].parameters.exposure,
                                                sequence.frames[index].parameters.exposure, moment_));
            }
            write_exr(output_ / frame_file_name(index), result);
        };
        const vnr_options without_vectors = {};  // Any frame may lack them.
        desc.other_options = &without_vectors;
        desc.other_option_count = 1;
        InterpolationRunner runner(device, desc);
        Progress progress("Interpolating", frames.size());
        size_t written = 0;
        TaskQueue<void> writes;
        produce_ahead(frames.size(), read, [&](size_t place, const FrameImages& images) {
            const size_t index = frames[place];
            const bool follows = place > 0 && frames[place - 1] + 1 == index;
            vnr_frame frame = describe_frame(sequence.frames[index].parameters);
            frame.options = images.motion.empty() ? &without_vectors : nullptr;
            frame.reset |= !follows;
            frame.moment = moment_;
            ColorImage result;
            try {
                result = runner.run(frame, images);
            } catch (const Error& error) {
                throw std::runtime_error(fmt::format("frame {}: {}", index, error.what()));
            }
            if (follows) {
                if (writes.full()) writes.pop();
                writes.push([&write, index, result = std::move(result)]() mutable { write(index, result); });
                ++written;
            }
            progress.advance();
        });
        writes.drain();
        return written;
    }

    std::filesystem::path input_;
    std::filesystem::path output_;
    std::string color_;
    std::string method_ = kInterpolationNames.front();
    float moment_ = 0.5F;
    bool camera_motion_ = false;
    bool tone_mapped_ = false;
    DeviceOption device_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_interpolate_command() { return std::make_unique<InterpolateCommand>(); }

}  // namespace vernier::tools
