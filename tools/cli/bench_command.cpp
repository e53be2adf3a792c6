#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "cli/commands.hpp"
#include "cli/device_option.hpp"
#include "cli/progress.hpp"
#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "runner/bench_scene.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {
namespace {

constexpr double kBytesPerMib = 1 << 20;

void print_table(const BenchReport& report) {
    const vnr_context_desc& first = report.entries.front().context;
    fmt::print("{}{}{}\n", to_string(report.device), report.queue == "compute" ? ", compute queue" : "",
               report.default_framebuffer ? ", default framebuffer" : "");
    fmt::print("{}x{} to {}x{}, {} colour, {} camera, {}, {}, {} fetches\n\n", first.max_render_size.width,
               first.max_render_size.height, first.display_size.width, first.display_size.height,
               first.conventions.color == VNR_COLOR_HDR ? "HDR" : "tone-mapped", report.still ? "still" : "moving",
               first.options.motion == VNR_MOTION_CAMERA ? "motion from depth" : "motion vectors",
               name_of(first.options.precision), name_of(first.options.fetch));
    fmt::print("{:<21}{:<9}{:>10}{:>10}{:>11}{:>11}{:>9}{:>14}{:>8}  {}\n", "upscaler", "stage", "GPU ms", "GPU MiB",
               "record us", "create ms", "warm ms", "1st frame ms", "frames", "form");
    for (const auto& [context, result] : report.entries) {
        fmt::print("{:<21}{:<9}{:>10.4f}{:>10.1f}{:>11.1f}{:>11.1f}{:>9.1f}{:>14.1f}{:>8}  {}\n", context.upscaler->id,
                   name_of(context.options.stage), result.gpu_ms,
                   static_cast<double>(result.memory.total_bytes) / kBytesPerMib, result.record_us, result.create_ms,
                   result.warm_create_ms, result.first_frame_ms, result.frames, to_string(result.form));
        for (const auto& [name, milliseconds] : result.pass_ms) fmt::print("  {:<28}{:>10.4f}\n", name, milliseconds);
    }
}

class BenchCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.texts("--upscaler", upscaler_ids_,
                        "An upscaler to time; may be repeated (default: all that take the options)");
        frame_.declare(arguments);
        variant_.declare(arguments);
        arguments.choice("--queue", queue_, {"graphics", "compute"}, "compute is a queue without graphics");
        arguments.number("--seconds", seconds_, 0.0F, 600.0F, "How long to measure each row");
        arguments.flag("--default-framebuffer", default_framebuffer_,
                       "With OpenGL: end on the default framebuffer, which takes a pass of its own");
        device_.declare_with_validation(arguments);
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        BenchReport report = {.queue = queue_,
                              .still = frame_.still,
                              .default_framebuffer = default_framebuffer_,
                              .entries = entries_to_time()};
        const ExitStatus status = device_.with_device(device_options(), [&](Device& device) {
            report.device = device.properties();
            report.choice = {variant_.sharpness, report.device.float16};
            drop_unsupported(report.entries, device);
            const BenchmarkSettings settings = {
                .output = default_framebuffer_ ? Format::kDefaultFramebuffer : Format::kRgba16f,
                .still = frame_.still,
                .auto_exposure = variant_.auto_exposure,
                .sharpness = variant_.sharpness,
                .seconds = seconds_};
            Progress progress("Timing", report.entries.size());
            for (auto& [context, result] : report.entries) {
                result = run_benchmark(device, context, settings);
                progress.advance();
            }
        });
        if (json_) {
            fmt::print("{}", to_json(report));
        } else {
            print_table(report);
        }
        return status;
    }

private:
    [[nodiscard]] bool on_compute_queue() const { return queue_ == "compute"; }

    [[nodiscard]] std::vector<std::string> stages() const {
        if (on_compute_queue() && variant_.stage == "fragment")
            throw std::runtime_error("--stage fragment needs --queue graphics");
        if (default_framebuffer_ && variant_.stage == "compute")
            throw std::runtime_error("--stage compute cannot write the default framebuffer");
        if (default_framebuffer_) return {"fragment"};
        if (on_compute_queue()) return {"compute"};
        if (variant_.stage.empty()) return {"fragment", "compute"};
        return {variant_.stage};
    }

    [[nodiscard]] std::vector<BenchReport::Entry> entries_to_time() const {
        std::vector<const vnr_upscaler*> chosen;
        for (const std::string& id : upscaler_ids_) chosen.push_back(&find_upscaler(id));
        if (chosen.empty()) {
            std::ranges::copy_if(upscalers(), std::back_inserter(chosen),
                                 [this](const vnr_upscaler* upscaler) { return !variant_.beyond(*upscaler); });
        }
        if (chosen.empty()) throw std::runtime_error("no upscaler takes all of these options");

        std::vector<BenchReport::Entry> entries;
        Variant variant = variant_;
        for (const vnr_upscaler* upscaler : chosen) {
            for (const std::string& stage : stages()) {
                variant.stage = stage;
                entries.push_back({variant.context_desc(*upscaler, frame_.display_size, frame_.render_size(*upscaler),
                                                        BenchScene::kDepth)});
            }
        }
        return entries;
    }

    [[nodiscard]] DeviceOptions device_options() const {
        DeviceOptions options = device_.options(variant_.wants_float16());
        const bool vulkan = options.backend == Backend::kVulkan;
        if (on_compute_queue() && !vulkan) throw std::runtime_error("--queue compute needs --backend vulkan");
        if (default_framebuffer_ && vulkan)
            throw std::runtime_error("--default-framebuffer needs --backend gles or gl");
        options.compute_queue = on_compute_queue();
        return options;
    }

    // The rows that the device cannot run go, but an upscaler that was named must keep one.
    void drop_unsupported(std::vector<BenchReport::Entry>& entries, const Device& device) const {
        std::map<const vnr_upscaler*, std::string> reasons;
        std::erase_if(entries, [&](const BenchReport::Entry& entry) {
            if (vnr_upscaler_supported(entry.context.upscaler, device.handle(), entry.context.options.stage))
                return false;
            reasons.emplace(entry.context.upscaler, vnr_error_message());
            return true;
        });
        for (const BenchReport::Entry& entry : entries) reasons.erase(entry.context.upscaler);
        if (entries.empty() || (!upscaler_ids_.empty() && !reasons.empty())) {
            throw std::runtime_error(fmt::format("{}: {}", reasons.begin()->first->id, reasons.begin()->second));
        }
    }

    std::vector<std::string> upscaler_ids_;
    SteadyFrame frame_;
    Variant variant_ = {.stage = ""};  // Both, unless one is named.
    std::string queue_ = "graphics";
    float seconds_ = 0.3F;
    bool default_framebuffer_ = false;
    DeviceOption device_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace vernier::tools
