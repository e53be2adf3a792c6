#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "cli/auto_option.hpp"
#include "cli/bench_table.hpp"
#include "cli/commands.hpp"
#include "cli/device_option.hpp"
#include "cli/progress.hpp"
#include "cli/reports.hpp"
#include "runner/bench_scene.hpp"
#include "runner/vulkan_device.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {
namespace {

constexpr Size kDisplayOnCpu = {640, 360};  // At 4K a CPU takes about a second for each frame.

class BenchCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.texts("--upscaler", upscaler_ids_,
                        "An upscaler to time, or auto; may be repeated (default: every form of all, and auto's pick)");
        arguments.flag("--interpolate", interpolates_,
                       "Time each method of frame generation, in place of the upscalers");
        declare_budget(arguments, budget_, "The milliseconds that auto may spend on a frame; by default 4");
        arguments.sizes("--display", displays_,
                        "The size of the output; may be repeated (default: 3840x2160, or 640x360 on a CPU)");
        arguments.numbers("--scale", scales_, 1.0F, 3.0F, "Display size over render size; may be repeated");
        arguments.flag("--still", still_, kStillHelp);
        variant_.declare(arguments);
        arguments.flag("--exposure-image", exposure_image_,
                       "Give the exposure in an image, as a game that meters does");
        arguments.choice("--queue", queue_, {"graphics", "compute"}, "compute is a queue without graphics");
        arguments.number("--seconds", seconds_, 0.0F, 600.0F, "How long to measure each row");
        arguments.integer("--rounds", rounds_, 1, 100, "How often to go through the rows; each keeps its best time");
        arguments.flag("--default-framebuffer", default_framebuffer_,
                       "With OpenGL: end on the default framebuffer, which takes a pass of its own");
        arguments.flag("--stats", statistics_, "Add the driver's register and instruction counts for each pass");
        device_.declare_with_validation(arguments);
        arguments.vendor_libraries();
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        if (interpolates_ &&
            (!upscaler_ids_.empty() || budget_ > 0 || default_framebuffer_ || variant_.stage == "fragment")) {
            throw std::runtime_error(
                "--interpolate cannot go with --upscaler, --budget, --default-framebuffer or --stage fragment");
        }
        if (upscaler_ids_.empty() && variant_.network.has_weights() && !interpolates_) {
            upscaler_ids_ = {kNetworkUpscaler};
        }
        if (budget_ > 0 && !chooses()) throw std::runtime_error("--budget needs --upscaler auto, or no --upscaler");
        if (exposure_image_ && (chooses() || interpolates_ || variant_.auto_exposure || variant_.tone_mapped)) {
            throw std::runtime_error(
                "--exposure-image needs an --upscaler other than auto, and neither --auto-exposure nor --tone-mapped");
        }
        if (chooses() && (displays_.size() > 1 || scales_.size() > 1)) {
            throw std::runtime_error("several sizes or scales need --interpolate, or an --upscaler other than auto");
        }
        settle_stage();
        const std::vector<const vnr_upscaler*> plain = upscalers_in_one_form();
        BenchReport report;
        report.queue = queue_;
        report.still = still_;
        report.default_framebuffer = default_framebuffer_;
        report.budget_ms = budget_ > 0 ? budget_ : kDefaultBudget;
        ExitStatus status = device_.with_device(device_options(), [&](Device& device) {
            report.device = device.properties();
            report.choice = {variant_.sharpness, report.device.float16};
            if (displays_.empty()) displays_ = {report.device.is_cpu ? kDisplayOnCpu : SteadyFrame{}.display_size};
            fill(report, device, plain);
        });
        if (statistics_) add_statistics(report, status);
        if (json_) {
            fmt::print("{}", to_json(report));
        } else {
            print_table(report);
        }
        return status;
    }

private:
    [[nodiscard]] bool on_compute_queue() const { return queue_ == "compute"; }
    [[nodiscard]] bool times_all() const { return upscaler_ids_.empty() && !interpolates_; }
    [[nodiscard]] bool chooses() const { return times_all() || std::ranges::any_of(upscaler_ids_, names_auto); }

    void settle_stage() {
        if (on_compute_queue() && variant_.stage == "fragment")
            throw std::runtime_error("--stage fragment needs --queue graphics");
        if (default_framebuffer_ && variant_.stage == "compute")
            throw std::runtime_error("--stage compute cannot write the default framebuffer");
        if (on_compute_queue()) variant_.stage = "compute";
        if (default_framebuffer_) variant_.stage = "fragment";
    }

    // Those that get a row for each stage, unless `auto` brings their forms.
    [[nodiscard]] std::vector<const vnr_upscaler*> upscalers_in_one_form() const {
        std::vector<const vnr_upscaler*> chosen;
        chosen.reserve(upscaler_ids_.size());
        for (const std::string& id : upscaler_ids_) {
            if (!names_auto(id)) chosen.push_back(&find_upscaler(id));
        }
        if (times_all()) {
            std::ranges::copy_if(upscalers(), std::back_inserter(chosen),
                                 [this](const vnr_upscaler* upscaler) { return !variant_.beyond(*upscaler); });
        }
        return chosen;
    }

    [[nodiscard]] BenchmarkSettings settings() const {
        return {.output = default_framebuffer_ ? Format::kDefaultFramebuffer : Format::kRgba16f,
                .still = still_,
                .auto_exposure = variant_.auto_exposure,
                .sharpness = variant_.sharpness,
                .seconds = seconds_};
    }

    // On a device of their own, after the timing: a driver that keeps statistics may compile more slowly, or pass over
    // its caches.
    void add_statistics(BenchReport& report, ExitStatus& status) const {
        DeviceOptions options = device_options();
        if (options.backend != Backend::kVulkan) {
            report.why_no_statistics = "OpenGL has no way to ask for register or instruction counts.";
            return;
        }
        if (device_.validates()) options.on_message = print_as_finding(status);
        VulkanDevice device(options, /*watched=*/true);
        if (!device.gpu().has_pipeline_statistics()) {
            report.why_no_statistics =
                "This driver gives no register or instruction counts: it lacks VK_KHR_pipeline_executable_properties.";
            return;
        }
        Benchmark benchmark(device, settings());
        Progress progress("Counting", report.entries.size());
        for (BenchReport::Entry& entry : report.entries) {
            entry.statistics = benchmark.statistics(entry.context);
            progress.advance();
        }
        if (std::ranges::all_of(report.entries, [](const auto& entry) { return entry.statistics.empty(); })) {
            report.why_no_statistics = "This driver was asked for register and instruction counts, and gave none.";
        }
    }

    // With every row to time, `auto` goes last, so that it leaves no shader in the driver's cache for them.
    void fill(BenchReport& report, Device& device, const std::vector<const vnr_upscaler*>& plain) const {
        Benchmark benchmark(device, settings());
        const SteadyFrame first = {displays_.front(), scales_.front()};
        const AutoQuestion question = auto_question(
            variant_, first.display_size, first.render_size(find_upscaler(kDefaultUpscaler)), report.budget_ms);
        if (chooses()) {
            report.chosen =
                times_all() ? pick_by_rules(device, question, settings().output) : benchmark.measure(question);
            add_candidates(report, question.context);
        }
        for (const Size display : displays_) {
            for (const float scale : scales_) {
                add_stages(report.entries, device, plain, {display, scale});
                if (interpolates_) add_interpolations(report.entries, {display, scale});
            }
        }

        Progress progress("Timing", rounds_ * report.entries.size() + (times_all() ? 1 : 0));
        for (uint32_t round = 0; round < rounds_; ++round) {
            for (BenchReport::Entry& entry : report.entries) {
                const BenchmarkResult result = benchmark.run(entry.context);
                entry.result = round == 0 ? result : with_best_frames(entry.result, result);
                progress.advance();
            }
        }
        if (times_all()) report.chosen = benchmark.measure(question);
    }

    // Only the first round shows what a first start costs.
    static BenchmarkResult with_best_frames(const BenchmarkResult& first, BenchmarkResult later) {
        later.create_ms = first.create_ms;
        later.first_frame_ms = first.first_frame_ms;
        return later.gpu_ms < first.gpu_ms ? later : first;
    }

    // All of them, or those of the pick's rung and the floor.
    void add_candidates(BenchReport& report, vnr_context_desc desc) const {
        for (size_t index = 0; index < report.chosen->candidates.size(); ++index) {
            const vnr_auto_candidate& candidate = report.chosen->candidates[index];
            desc.upscaler = candidate.upscaler;
            desc.options = candidate.options;
            desc.options.reactive_mask &= candidate.upscaler->reactive_mask != VNR_REACTIVE_NONE;
            if (times_all() || candidate.rung == report.chosen->pick.choice.rung ||
                candidate.upscaler == vnr_upscaler_find("bilinear")) {
                variant_.network.apply_to(report.entries.emplace_back(BenchReport::Entry{desc, index}).context);
            }
        }
    }

    // The rows that the device cannot run are left out, but an upscaler that was named must have one.
    void add_stages(std::vector<BenchReport::Entry>& entries, const Device& device,
                    const std::vector<const vnr_upscaler*>& plain, const SteadyFrame& frame) const {
        Variant variant = variant_;
        for (const vnr_upscaler* upscaler : plain) {
            const auto is_candidate = [&](const BenchReport::Entry& entry) {
                return entry.candidate && entry.context.upscaler == upscaler;
            };
            if (std::ranges::any_of(entries, is_candidate)) continue;
            const size_t before = entries.size();
            for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
                variant.stage = name_of(stage);
                if ((variant_.stage.empty() || variant_.stage == variant.stage) &&
                    vnr_upscaler_supported(upscaler, device.handle(), stage)) {
                    entries.push_back({variant.context_desc(*upscaler, frame.display_size, frame.render_size(*upscaler),
                                                            BenchScene::kDepth)});
                    entries.back().context.options.exposure_image = exposure_image_;
                }
            }
            if (entries.size() == before && !times_all()) {
                throw std::runtime_error(fmt::format("{}: {}", upscaler->id, vnr_error_message()));
            }
        }
    }

    void add_interpolations(std::vector<BenchReport::Entry>& entries, const SteadyFrame& frame) const {
        const vnr_upscaler& before = find_upscaler(kDefaultUpscaler);  // It decides the render size and the jitter.
        vnr_context_desc desc =
            variant_.context_desc(before, frame.display_size, frame.render_size(before), BenchScene::kDepth);
        desc.options = {.stage = VNR_STAGE_COMPUTE, .motion = desc.options.motion};
        for (const char* method : kInterpolationNames) {
            desc.interpolation = find_interpolation(method);
            entries.push_back({desc});
        }
    }

    [[nodiscard]] DeviceOptions device_options() const {
        const bool has_network = std::ranges::any_of(upscalers_in_one_form(), &vnr_upscaler::takes_weights);
        DeviceOptions options = device_.options(variant_.wants_float16(chooses() || has_network));
        const bool vulkan = options.backend == Backend::kVulkan;
        if (on_compute_queue() && !vulkan) throw std::runtime_error("--queue compute needs --backend vulkan");
        if (default_framebuffer_ && vulkan)
            throw std::runtime_error("--default-framebuffer needs --backend gles or gl");
        options.compute_queue = on_compute_queue();
        return options;
    }

    std::vector<std::string> upscaler_ids_;
    bool interpolates_ = false;
    bool exposure_image_ = false;
    float budget_ = 0;
    std::vector<Size> displays_;
    std::vector<float> scales_ = {SteadyFrame{}.scale};
    bool still_ = false;
    Variant variant_;
    std::string queue_ = "graphics";
    float seconds_ = 0.3F;
    uint32_t rounds_ = 1;
    bool default_framebuffer_ = false;
    bool statistics_ = false;
    DeviceOption device_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace vernier::tools
