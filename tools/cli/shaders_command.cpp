#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <spirv-tools/optimizer.hpp>

#include "cli/commands.hpp"
#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "sequence/files.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {
namespace {

namespace fs = std::filesystem;

// By vnr_language.
constexpr std::array kTargets = {"spirv", "essl", "hlsl", "msl"};
constexpr std::array kExtensions = {"spv", "glsl", "hlsl", "metal"};

// Drops the code that the options switch off, as a driver would. The rest stays as the library has it.
std::string without_dead_code(const vnr_code& code, const char* pass) {
    std::string messages;
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([&messages](spv_message_level_t /*level*/, const char* /*source*/,
                                             const spv_position_t& /*position*/,
                                             const char* text) { messages += text; });
    optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass())
        .RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateAggressiveDCEPass());
    std::vector<uint32_t> words;
    if (!optimizer.Run(static_cast<const uint32_t*>(code.data), code.size / sizeof(uint32_t), &words)) {
        throw std::runtime_error(fmt::format("cannot simplify the {} pass: {}", pass, messages));
    }
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

// The shaders of the last run into a folder. Whatever else is there is the user's.
std::vector<std::string> earlier_shaders(const fs::path& manifest) {
    if (!fs::exists(manifest)) return {};
    std::ifstream file(manifest, std::ios::binary);
    std::optional<std::vector<std::string>> names = shader_files_of_report(file);
    if (!names) {
        throw std::runtime_error(
            fmt::format("{} was not written by `vernier shaders`; move it, or name another folder", manifest.string()));
    }
    std::erase_if(*names, [](const std::string& name) { return fs::path(name).filename() != name; });
    return *names;
}

class ShadersCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("OUTPUT", output_, "The folder for the shaders and passes.json");
        arguments.text("--upscaler", upscaler_id_,
                       fmt::format("{}; by default {}", kUpscalerHelp, kDefaultUpscaler).c_str());
        arguments.choice("--target", target_, {kTargets.begin(), kTargets.end()}, "The shader language");
        arguments.integer("--glsl-version", glsl_version_, 300, 460,
                          "For essl: 300 to 320, or 330 and later for desktop; by default the least");
        frame_.declare(arguments);
        variant_.declare(arguments);
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        const vnr_upscaler& upscaler = find_upscaler(upscaler_id_.empty() ? variant_.default_upscaler() : upscaler_id_);
        const vnr_list_desc list_desc = describe_list(upscaler);
        ShadersReport report = {.context = variant_.context_desc(upscaler, frame_.display_size,
                                                                 frame_.render_size(upscaler), DepthConvention{}),
                                .choice = {variant_.sharpness, list_desc.float16},
                                .target = target_};
        const vnr_steady_frame frame = {
            .still_camera = frame_.still, .no_exposure = variant_.auto_exposure, .sharpness = variant_.sharpness};
        UniqueContext context;
        check(vnr_list_context_create(&report.context, &list_desc, out(context)));
        check(vnr_list_context_resources(context.get(), &report.resources));
        check(vnr_list_steady_frame(context.get(), &frame, &report.list));
        for (const vnr_pass& pass : std::span(report.list.passes, report.list.pass_count)) {
            const vnr_list_pipeline& pipeline = report.resources.pipelines[pass.pipeline];
            const char* stage = pipeline.stage == VNR_STAGE_COMPUTE ? "comp" : "frag";
            report.files.push_back({add_file(pipeline.name, stage, pipeline.shader),
                                    add_file(pipeline.name, "vert", pipeline.vertex_shader)});
        }
        for (const vnr_list_image& image : std::span(report.resources.images, report.resources.image_count)) {
            if (image.contents == nullptr) continue;
            files_[ShadersReport::kWeightsFile].assign(static_cast<const char*>(image.contents), image.buffer_bytes);
        }

        const std::string json = to_json(report);
        const fs::path manifest = output_ / "passes.json";
        const std::vector<std::string> earlier = earlier_shaders(manifest);
        for (const auto& [name, contents] : files_) write_file(output_ / name, contents);
        for (const std::string& name : earlier) {
            if (!files_.contains(name) && fs::is_regular_file(output_ / name)) fs::remove(output_ / name);
        }
        write_file(manifest, json);
        if (json_) {
            fmt::print("{}", json);
        } else {
            fmt::print("Wrote the shaders of {} (form: {}), listed in {}\n", upscaler.id, to_string(report.list.form),
                       manifest.string());
        }
        return ExitStatus::kDone;
    }

private:
    [[nodiscard]] vnr_language language() const {
        return static_cast<vnr_language>(std::ranges::find(kTargets, target_) - kTargets.begin());
    }

    [[nodiscard]] vnr_list_desc describe_list(const vnr_upscaler& upscaler) const {
        const bool essl = language() == VNR_LANGUAGE_ESSL;
        if (glsl_version_ != 0 && !essl) throw std::runtime_error("--glsl-version needs --target essl");
        if (variant_.mediump && language() >= VNR_LANGUAGE_HLSL) {
            throw std::runtime_error(
                fmt::format("--mediump cannot go with --target {}, which has real halves", target_));
        }
        return {.version = VNR_PASS_LIST_VERSION,
                .language = language(),
                .glsl_version = glsl_version_,
                .float16 = variant_.wants_float16(upscaler.takes_weights) && !essl};
    }

    // Returns the file's name, or nothing for an empty shader.
    std::string add_file(const char* pass, const char* stage, const vnr_code& code) {
        if (code.data == nullptr) return {};
        std::string name = fmt::format("{}.{}.{}", pass, stage, kExtensions.at(language()));
        std::ranges::replace(name, ' ', '_');
        files_[name] = language() == VNR_LANGUAGE_SPIRV ? without_dead_code(code, pass)
                                                        : std::string(static_cast<const char*>(code.data), code.size);
        return name;
    }

    fs::path output_;
    std::string upscaler_id_;
    std::string target_ = kTargets[VNR_LANGUAGE_SPIRV];
    uint32_t glsl_version_ = 0;
    SteadyFrame frame_;
    Variant variant_;
    bool json_ = false;
    std::map<std::string, std::string> files_;  // contents, by name
};

}  // namespace

std::unique_ptr<Command> make_shaders_command() { return std::make_unique<ShadersCommand>(); }

}  // namespace vernier::tools
