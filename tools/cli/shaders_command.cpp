#include <fmt/core.h>

#include <algorithm>
#include <spirv-tools/optimizer.hpp>

#include "cli/commands.hpp"
#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "sequence/files.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {
namespace {

// Fixes the specialization constants and drops the code that they switch off. The rest stays as the library has it.
std::vector<uint32_t> specialize(const vnr_spirv& shader, const vnr_pass& pass) {
    std::unordered_map<uint32_t, std::vector<uint32_t>> values;
    for (uint32_t id = 0; id < pass.specialization_count; ++id) values[id] = {pass.specializations[id]};

    std::string messages;
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([&messages](spv_message_level_t /*level*/, const char* /*source*/,
                                             const spv_position_t& /*position*/,
                                             const char* text) { messages += text; });
    optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(values))
        .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
        .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass())
        .RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateAggressiveDCEPass());
    std::vector<uint32_t> words;
    if (!optimizer.Run(shader.words, shader.word_count, &words)) {
        throw std::runtime_error(fmt::format("cannot specialize the {} pass: {}", pass.name, messages));
    }
    return words;
}

class ShadersCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("OUTPUT", output_, "The folder for the shaders and passes.json");
        arguments.text("--upscaler", upscaler_id_, kUpscalerHelp);
        arguments.choice("--target", target_, {"spirv"}, "The shader language");
        frame_.declare(arguments);
        variant_.declare(arguments);
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        const vnr_upscaler& upscaler = find_upscaler(upscaler_id_);
        ShadersReport report = {.context = variant_.context_desc(upscaler, frame_.display_size,
                                                                 frame_.render_size(upscaler), DepthConvention{}),
                                .choice = {variant_.sharpness, variant_.wants_float16()}};
        const vnr_steady_frame frame = {.still_camera = frame_.still,
                                        .no_exposure = variant_.auto_exposure,
                                        .float16 = report.choice.float16,
                                        .sharpness = variant_.sharpness};
        vnr_pass_list list{};
        check(vnr_list_passes(&report.context, &frame, &list));
        report.form = list.form;
        for (const vnr_pass& pass : std::span(list.passes, list.pass_count)) {
            report.passes.push_back(
                {.name = pass.name,
                 .shader = write_shader(pass, pass.shader, pass.stage == VNR_STAGE_COMPUTE ? "comp" : "frag"),
                 .vertex_shader = write_shader(pass, pass.vertex_shader, "vert"),
                 .invocations = size_t{pass.invocations.width} * pass.invocations.height});
        }
        const std::string json = to_json(report);
        const std::filesystem::path manifest = output_ / "passes.json";
        write_file(manifest, json);
        if (json_) {
            fmt::print("{}", json);
        } else {
            fmt::print("Wrote the shaders of {} (form: {}), listed in {}\n", upscaler.id, to_string(report.form),
                       manifest.string());
        }
        return ExitStatus::kDone;
    }

private:
    // Returns the file's name, or nothing for an empty shader.
    std::string write_shader(const vnr_pass& pass, const vnr_spirv& shader, const char* extension) const {
        if (shader.word_count == 0) return {};
        std::string name = fmt::format("{}.{}.spv", pass.name, extension);
        std::ranges::replace(name, ' ', '_');
        const std::vector<uint32_t> words = specialize(shader, pass);
        write_file(output_ / name, {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
        return name;
    }

    std::filesystem::path output_;
    std::string upscaler_id_ = kDefaultUpscaler;
    std::string target_ = "spirv";
    SteadyFrame frame_;
    Variant variant_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_shaders_command() { return std::make_unique<ShadersCommand>(); }

}  // namespace vernier::tools
