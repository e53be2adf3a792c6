#include "cli/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/auto_option.hpp"
#include "runner/describe.hpp"

namespace vernier::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

std::string to_text(const Json& fields) {
    Json report = {{"version", kReportVersion}};
    report.update(fields);
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json describe(const vnr_context_desc& context, const ShaderChoice& choice, const vnr_form& form = {}) {
    const vnr_precision precision = precision_of(context.options, form);
    return {{context.interpolation == VNR_INTERPOLATION_NONE ? "upscaler" : "interpolation", name_of(context)},
            {"stage", name_of(context.options.stage)},
            {"precision", name_of(precision)},
            {"float16", choice.float16 && precision == VNR_PRECISION_FP16},
            {"fetch", name_of(context.options.fetch)},
            {"alpha", name_of(context.options.alpha)},
            {"sharpness", choice.sharpness},
            {"tone_mapped", context.conventions.color == VNR_COLOR_TONE_MAPPED},
            {"camera_motion", context.options.motion == VNR_MOTION_CAMERA},
            {"reactive_mask", context.options.reactive_mask},
            {"display_size", {context.display_size.width, context.display_size.height}},
            {"render_size", {context.max_render_size.width, context.max_render_size.height}}};
}

Json describe(const Device::Properties& device) { return {{"device", device.name}, {"api", device.api}}; }

Json describe(const vnr_form& form) {
    Json json;
    for (const FormFlag& flag : kFormFlags) json[flag.key] = form.*flag.flag;
    if (form.inference != VNR_INFERENCE_AUTO) json["inference"] = name_of(form.inference);
    return json;
}

Json describe(const vnr_auto_candidate& candidate) {
    return {{"upscaler", candidate.upscaler->id},
            {"stage", name_of(candidate.options.stage)},
            {"precision", name_of(candidate.options.precision)},
            {"fetch", name_of(candidate.options.fetch)},
            {"single_pass", candidate.single_pass},
            {"estimated_ms", candidate.estimated_milliseconds}};
}

Json describe(const gpu::Executable& executable) {
    Json json = {{"name", executable.name}, {"subgroup_size", executable.subgroup_size}};
    for (const auto& [name, description, value] : executable.statistics) {
        json["statistics"].push_back({{"name", name},
                                      {"value", std::visit([](auto number) { return Json(number); }, value)},
                                      {"description", description}});
    }
    return json;
}

Json describe(const BenchReport& report, const AutoResult& chosen) {
    return {{"budget_ms", report.budget_ms},
            {"gpu_class", chosen.pick.gpu_class},
            {"by_rules", describe(chosen.by_rules)},
            {"pick", describe(chosen.pick.choice)},
            {"measured", chosen.pick.state == VNR_AUTO_MEASURED},
            {"fits", chosen.pick.fits},
            {"frames", chosen.frames},
            {"prepare_ms", chosen.prepare_ms},
            {"fastest_form", describe(chosen.candidates[*report.fastest_like_pick().candidate])},
            {"pick_excess_percent", report.pick_excess_percent()}};
}

Json describe(const vnr_pass& pass, const vnr_list_pipeline& pipeline, const ShadersReport::Files& files) {
    Json json = {{"name", pipeline.name},
                 {"key", fmt::format("{:016x}", pipeline.key)},
                 {"entry_point", pipeline.shader.entry_point},
                 {"shader", files.shader}};
    const auto area = [](vnr_size size) { return size_t{size.width} * size.height; };
    if (pipeline.stage == VNR_STAGE_FRAGMENT) {
        json["vertex_shader"] = files.vertex_shader;
        json["viewport"] = {pass.viewport_size.width, pass.viewport_size.height};
    } else {
        json["group_size"] = {pipeline.group_size.width, pipeline.group_size.height};
        json["group_count"] = {pass.group_count.width, pass.group_count.height};
    }
    json["invocations"] = area(pass.viewport_size) + area(pass.group_count) * area(pipeline.group_size);
    for (size_t index = 0; index < pipeline.input_count; ++index) {
        const vnr_list_input& input = pipeline.inputs[index];
        json["inputs"].push_back(
            {{"name", input.name}, {"slot", input.slot}, {"linear", input.linear}, {"image", pass.inputs[index]}});
    }
    for (size_t index = 0; index < pipeline.target_count; ++index) {
        const vnr_list_target& target = pipeline.targets[index];
        json["targets"].push_back({{"name", target.name},
                                   {"slot", target.slot},
                                   {"keeps_alpha", target.keeps_alpha},
                                   {"image", pass.targets[index]}});
    }
    for (size_t index = 0; index < pipeline.buffer_count; ++index) {
        const vnr_list_buffer& buffer = pipeline.buffers[index];
        json["buffers"].push_back({{"name", buffer.name},
                                   {"slot", buffer.slot},
                                   {"written", buffer.written},
                                   {"image", pass.buffers[index]}});
    }
    return json;
}

}  // namespace

vnr_precision precision_of(const vnr_options& options, const vnr_form& form) {
    if (form.inference == VNR_INFERENCE_AUTO) return options.precision;
    return form.inference == VNR_INFERENCE_FP32 ? VNR_PRECISION_FP32 : VNR_PRECISION_FP16;
}

std::string to_string(const vnr_form& form) {
    std::vector<std::string> names;
    if (form.inference != VNR_INFERENCE_AUTO) names.push_back(fmt::format("inference: {}", name_of(form.inference)));
    for (const FormFlag& flag : kFormFlags) {
        if (form.*flag.flag) names.emplace_back(flag.name);
    }
    return names.empty() ? "standard" : fmt::to_string(fmt::join(names, ", "));
}

std::string to_string(const Device::Properties& device) { return device.name + ", " + device.api; }

size_t UpscaleReport::frames_with(const FormFlag& flag) const { return std::ranges::count(forms, true, flag.flag); }

bool BenchReport::Entry::has_sizes_of(const Entry& other) const {
    return from_api(context.display_size) == from_api(other.context.display_size) &&
           from_api(context.max_render_size) == from_api(other.context.max_render_size);
}

std::optional<double> BenchReport::over_floor_ms(const Entry& entry) const {
    const auto floor = std::ranges::find_if(entries, [&](const Entry& other) {
        return other.context.upscaler == vnr_upscaler_find("bilinear") && other.has_sizes_of(entry) &&
               other.context.options.stage == entry.context.options.stage;
    });
    if (floor == entries.end()) return std::nullopt;
    return entry.result.gpu_ms - floor->result.gpu_ms;
}

std::optional<double> BenchReport::trial_ms(const Entry& entry) const {
    const float measured = entry.candidate ? chosen->candidates[*entry.candidate].measured_milliseconds : 0;
    return measured > 0 ? std::optional<double>(measured) : std::nullopt;
}

const BenchReport::Entry* BenchReport::picked() const {
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
        return entry.candidate && to_string(chosen->candidates[*entry.candidate]) == to_string(chosen->pick.choice);
    });
    return found == entries.end() ? nullptr : &*found;
}

const BenchReport::Entry& BenchReport::fastest_like_pick() const {
    const Entry* fastest = picked();
    for (const Entry& entry : entries) {
        const bool alike = entry.candidate && chosen->candidates[*entry.candidate].rung == chosen->pick.choice.rung;
        if (alike && entry.result.gpu_ms < fastest->result.gpu_ms) fastest = &entry;
    }
    return *fastest;
}

double BenchReport::pick_excess_percent() const {
    return 100 * (picked()->result.gpu_ms / fastest_like_pick().result.gpu_ms - 1);
}

std::string to_json(const ListReport& report) {
    Json json = report.device ? describe(*report.device) : Json{{"device", nullptr}, {"api", nullptr}};
    for (const auto& [upscaler, stages, forms, refusals] : report.upscalers) {
        json["upscalers"].push_back({{"id", upscaler->id},
                                     {"name", upscaler->name},
                                     {"temporal", upscaler->temporal},
                                     {"has_quality_modes", upscaler->has_quality_modes},
                                     {"reactive_mask", upscaler->reactive_mask != VNR_REACTIVE_NONE},
                                     {"upscales_alpha", upscaler->upscales_alpha},
                                     {"keeps_alpha", upscaler->keeps_alpha},
                                     {"can_sharpen", upscaler->can_sharpen},
                                     {"works_in_place", upscaler->works_in_place},
                                     {"meters_exposure", upscaler->meters_exposure},
                                     {"compute_only", upscaler->compute_only},
                                     {"takes_weights", upscaler->takes_weights},
                                     {"forms", forms},
                                     {"stages", stages},
                                     {"unsupported", refusals}});
    }
    json["auto"] = {{"id", kAutoId}};
    if (report.auto_pick) {
        json["auto"].update(
            {{"gpu_class", report.auto_pick->gpu_class}, {"by_rules", describe(report.auto_pick->choice)}});
    }
    return to_text(json);
}

std::string to_json(const UpscaleReport& report) {
    Json json = describe(report.context, report.choice, {.inference = report.inference()});
    if (report.inference() != VNR_INFERENCE_AUTO) json["inference"] = name_of(report.inference());
    json.update(describe(report.device));
    json.update({{"output", report.output.string()}, {"frames", report.forms.size()}, {"seconds", report.seconds}});
    for (const FormFlag& flag : kFormFlags) json["frames_in_form"][flag.key] = report.frames_with(flag);
    return to_text(json);
}

std::string to_json(const InterpolateReport& report) {
    Json json = describe(report.context, {});
    json.update(describe(report.device));
    json.update({{"output", report.output.string()},
                 {"moment", report.moment},
                 {"frames", report.frames},
                 {"seconds", report.seconds}});
    return to_text(json);
}

std::string to_json(const PicturesReport& report) {
    Json json = describe(report.device);
    json.update({{"upscaler", report.upscaler},
                 {"skipped", report.skipped},
                 {"contexts", report.contexts},
                 {"seconds", report.seconds}});
    for (const PicturesReport::Entry& picture : report.pictures) {
        Json entry = {{"input", picture.input.string()}};
        if (picture.error) {
            entry["error"] = *picture.error;
        } else {
            entry.update({{"output", picture.output.string()},
                          {"input_size", {picture.input_size.width, picture.input_size.height}},
                          {"output_size", {picture.output_size.width, picture.output_size.height}},
                          {"notes", picture.notes}});
        }
        json["pictures"].push_back(std::move(entry));
    }
    return to_text(json);
}

std::string to_json(const BenchReport& report) {
    Json json = describe(report.device);
    json.update(
        {{"queue", report.queue}, {"still", report.still}, {"default_framebuffer", report.default_framebuffer}});
    for (const BenchReport::Entry& row : report.entries) {
        const BenchmarkResult& result = row.result;
        Json entry = describe(row.context, report.choice, result.form);
        entry.update({{"form", describe(result.form)},
                      {"frames", result.frames},
                      {"gpu_ms", result.gpu_ms},
                      {"interval_ms", result.interval_ms},
                      {"record_us", result.record_us},
                      {"create_ms", result.create_ms},
                      {"warm_create_ms", result.warm_create_ms},
                      {"first_frame_ms", result.first_frame_ms},
                      {"memory_bytes", result.memory.total_bytes}});
        if (const std::optional<double> over = report.over_floor_ms(row)) entry["over_floor_ms"] = *over;
        if (const std::optional<double> trial = report.trial_ms(row)) entry["trial_ms"] = *trial;
        for (const auto& [name, milliseconds] : result.pass_ms) {
            Json pass = {{"name", name}, {"gpu_ms", milliseconds}};
            if (row.statistics.contains(name)) {
                for (const gpu::Executable& executable : row.statistics.at(name))
                    pass["executables"].push_back(describe(executable));
            }
            entry["passes"].push_back(std::move(pass));
        }
        json["results"].push_back(std::move(entry));
    }
    if (!report.why_no_statistics.empty()) json["no_statistics"] = report.why_no_statistics;
    if (report.chosen) json["auto"] = describe(report, *report.chosen);
    return to_text(json);
}

std::string to_json(const ShadersReport& report) {
    constexpr std::array kFormats = {"host", "r8",    "rg8",     "rgba8", "rgb10_a2",
                                     "r16f", "rg16f", "rgba16f", "r32f",  "rgba32f"};
    Json json = describe(report.context, report.choice, report.list.form);
    json["target"] = report.target;
    json["pass_list_version"] = VNR_PASS_LIST_VERSION;
    json["form"] = describe(report.list.form);
    json["constant_bytes"] = report.resources.constant_bytes;
    for (const vnr_list_image& image : std::span(report.resources.images, report.resources.image_count)) {
        if (image.buffer_bytes != 0) {
            json["images"].push_back(
                {{"name", image.name}, {"buffer_bytes", image.buffer_bytes}, {"persistent", image.persistent}});
            if (image.contents != nullptr) json["images"].back()["contents"] = ShadersReport::kWeightsFile;
            continue;
        }
        json["images"].push_back({{"name", image.name},
                                  {"format", kFormats.at(image.format)},
                                  {"size", {image.size.width, image.size.height}},
                                  {"persistent", image.persistent}});
    }
    for (size_t index = 0; index < report.files.size(); ++index) {
        const vnr_pass& pass = report.list.passes[index];
        json["passes"].push_back(describe(pass, report.resources.pipelines[pass.pipeline], report.files[index]));
    }
    return to_text(json);
}

std::optional<std::vector<std::string>> shader_files_of_report(std::istream& json) {
    try {
        const Json report = Json::parse(json);
        if (!report.contains("pass_list_version")) return std::nullopt;
        std::vector<std::string> names;
        for (const Json& pass : report.at("passes")) {
            names.push_back(pass.at("shader"));
            if (pass.contains("vertex_shader")) names.push_back(pass.at("vertex_shader"));
        }
        for (const Json& image : report.value("images", Json::array())) {
            if (image.contains("contents")) names.push_back(image.at("contents"));
        }
        return names;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

}  // namespace vernier::tools
