#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/auto_option.hpp"
#include "cli/commands.hpp"
#include "cli/device_option.hpp"
#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "vernier/vendor.h"

namespace vernier::tools {
namespace {

void add_device_support(ListReport& report, Device& device) {
    report.device = device.properties();
    for (auto& [upscaler, stages, forms, refusals] : report.upscalers) {
        for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
            if (vnr_upscaler_supported(upscaler, device.handle(), stage)) {
                stages.emplace_back(name_of(stage));
            } else {
                refusals.push_back(fmt::format("{}: {}", name_of(stage), vnr_error_message()));
            }
        }
    }
    // Every device can draw to RGBA8.
    const AutoQuestion question = auto_question({}, kUsualDisplay, kUsualRender, kDefaultBudget);
    report.auto_pick = pick_by_rules(device, question, Format::kRgba8).pick;
}

// An upscaler accepts the option of a form that it lacks, so only its list of passes tells.
std::vector<std::string> forms_of(const vnr_upscaler& upscaler) {
    if (vnr_vendor_version_at(&upscaler, 0) != nullptr) return {};  // another maker's has no such list
    struct Passes {
        vnr_form form;
        std::vector<uint64_t> keys;
    };
    const auto passes_with = [&](const vnr_options& options) {
        const vnr_context_desc desc = {
            .upscaler = &upscaler, .display_size = {2, 2}, .max_render_size = {1, 1}, .options = options};
        const vnr_steady_frame frame = {.still_camera = true};
        UniqueContext context;
        vnr_list_resources resources{};
        vnr_pass_list list{};
        const vnr_list_desc list_desc = {.version = VNR_PASS_LIST_VERSION};
        check(vnr_list_context_create(&desc, &list_desc, out(context)));
        check(vnr_list_context_resources(context.get(), &resources));
        check(vnr_list_steady_frame(context.get(), &frame, &list));
        Passes passes = {list.form};
        for (const vnr_pass& pass : std::span(list.passes, list.pass_count)) {
            passes.keys.push_back(resources.pipelines[pass.pipeline].key);
        }
        return passes;
    };
    const auto changes_shaders = [&](const vnr_options& options) {
        return passes_with(options).keys != passes_with({}).keys;
    };
    std::vector<std::string> forms;
    if (upscaler.takes_weights) forms.emplace_back("--inference");
    if (changes_shaders({.precision = VNR_PRECISION_FP16})) forms.emplace_back("--precision fp16");
    if (changes_shaders({.fetch = VNR_FETCH_PLAIN})) forms.emplace_back("--fetch plain");
    if (passes_with({.passes = VNR_PASSES_ONE}).form.single_pass) forms.emplace_back("--passes 1");
    if (passes_with({.output = VNR_OUTPUT_OFF_SCREEN}).form.off_screen) forms.emplace_back("--output-pass offscreen");
    if (passes_with({}).form.still_camera) forms.emplace_back("--camera-motion --still");
    return forms;
}

std::vector<std::string> abilities_of(const vnr_upscaler& upscaler) {
    std::vector<std::string> names;
    for (const auto& [has, name] : {std::pair{upscaler.reactive_mask != VNR_REACTIVE_NONE, "reactive mask"},
                                    {upscaler.can_sharpen, "sharpening"},
                                    {upscaler.upscales_alpha, "upscaled alpha"},
                                    {upscaler.keeps_alpha, "untouched alpha"},
                                    {upscaler.meters_exposure, "auto exposure"},
                                    {upscaler.works_in_place, "in place"},
                                    {upscaler.takes_weights, "weights of your own"}}) {
        if (has) names.emplace_back(name);
    }
    return names;
}

void print_table(const ListReport& report) {
    const auto print_row = [](const char* title, const std::vector<std::string>& names) {
        fmt::print("  {:<14}{}\n", title, names.empty() ? "-" : fmt::to_string(fmt::join(names, ", ")));
    };
    fmt::print("Device: {}\n", report.device ? to_string(*report.device) : "none");
    for (const auto& [upscaler, stages, forms, refusals] : report.upscalers) {
        fmt::print("\n{}: {}, {}\n", upscaler->id, upscaler->name, upscaler->temporal ? "temporal" : "spatial");
        print_row("has", abilities_of(*upscaler));
        print_row("forms", forms);
        for (uint32_t index = 0; const char* version = vnr_vendor_version_at(upscaler, index); ++index) {
            print_row(index == 0 ? "versions" : "", {version});
        }
        print_row("runs here as", stages);
        for (const std::string& refusal : refusals) print_row("not as", {refusal});
    }
    fmt::print(
        "\n{}: the best of neural, quality, fast, spatial and bilinear that fits --budget, in its fastest form\n",
        kAutoId);
    if (report.auto_pick) {
        print_row("GPU class", {report.auto_pick->gpu_class});
        print_row("by the rules", {fmt::format("{} for {} to {} within {} ms", to_string(report.auto_pick->choice),
                                               to_string(kUsualRender), to_string(kUsualDisplay), kDefaultBudget)});
    }
}

class ListCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        device_.declare(arguments);
        arguments.vendor_libraries();
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        const DeviceOptions options = device_.options();
        ListReport report;
        for (const vnr_upscaler* upscaler : upscalers())
            report.upscalers.push_back({.upscaler = upscaler, .forms = forms_of(*upscaler)});
        try {
            add_device_support(report, *open_device(options));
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
    DeviceOption device_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_list_command() { return std::make_unique<ListCommand>(); }

}  // namespace vernier::tools
