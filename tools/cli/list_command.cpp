#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "runner/gpu_frame.hpp"

namespace vernier::tools {
namespace {

void add_device_support(ListReport& report) {
    const gpu::Device device;
    const UniqueDevice vernier_device = create_vernier_device(device);
    report.device = device.name();
    for (auto& [upscaler, stages] : report.upscalers) {
        for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
            if (vnr_upscaler_supported(upscaler, vernier_device.get(), stage)) stages.emplace_back(stage_name(stage));
        }
    }
}

void print_table(const ListReport& report) {
    constexpr const char* kRow = "{:<20}{:<20}{:<10}{:<15}{:<7}{:<9}{}\n";
    const auto yes_no = [](bool value) { return value ? "yes" : "no"; };
    fmt::print("Device: {}\n\n", report.device.value_or("none"));
    fmt::print(kRow, "id", "name", "temporal", "reactive mask", "alpha", "sharpen", "runs here as");
    for (const auto& [upscaler, stages] : report.upscalers) {
        fmt::print(kRow, upscaler->id, upscaler->name, yes_no(upscaler->temporal),
                   yes_no(upscaler->reactive_mask != VNR_REACTIVE_NONE), yes_no(upscaler->upscales_alpha),
                   yes_no(upscaler->can_sharpen), stages.empty() ? "-" : fmt::to_string(fmt::join(stages, ", ")));
    }
}

class ListCommand : public Command {
public:
    void declare(Arguments& arguments) override { arguments.flag("--json", json_, kJsonHelp); }

    ExitStatus run() override {
        ListReport report;
        for (const vnr_upscaler* upscaler : upscalers()) report.upscalers.push_back({upscaler});
        try {
            add_device_support(report);
        } catch (const std::runtime_error& error) {
            fmt::print(stderr, "vernier: {}\n", error.what());  // The list is of use without a device, too.
        }
        if (json_) {
            fmt::print("{}", to_json(report));
        } else {
            print_table(report);
        }
        return ExitStatus::kDone;
    }

private:
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_list_command() { return std::make_unique<ListCommand>(); }

}  // namespace vernier::tools
