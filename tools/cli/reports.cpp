#include "cli/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/variant.hpp"

namespace vernier::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

std::string to_text(const Json& fields) {
    Json report = {{"version", kReportVersion}};
    report.update(fields);
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json describe(const vnr_context_desc& context, const ShaderChoice& choice) {
    return {{"upscaler", context.upscaler->id},
            {"stage", name_of(context.options.stage)},
            {"precision", name_of(context.options.precision)},
            {"float16", choice.float16},
            {"fetch", name_of(context.options.fetch)},
            {"alpha", name_of(context.options.alpha)},
            {"sharpness", choice.sharpness},
            {"tone_mapped", context.conventions.color == VNR_COLOR_TONE_MAPPED},
            {"camera_motion", context.options.motion == VNR_MOTION_CAMERA},
            {"reactive_mask", context.options.reactive_mask},
            {"display_size", {context.display_size.width, context.display_size.height}},
            {"render_size", {context.max_render_size.width, context.max_render_size.height}}};
}

Json describe(const vnr_form& form) {
    Json json;
    for (const FormFlag& flag : kFormFlags) json[flag.key] = form.*flag.flag;
    return json;
}

}  // namespace

std::string to_string(const vnr_form& form) {
    std::vector<const char*> names;
    for (const FormFlag& flag : kFormFlags) {
        if (form.*flag.flag) names.push_back(flag.name);
    }
    return names.empty() ? "standard" : fmt::to_string(fmt::join(names, ", "));
}

size_t UpscaleReport::frames_with(const FormFlag& flag) const { return std::ranges::count(forms, true, flag.flag); }

std::string to_json(const ListReport& report) {
    Json json = {{"device", report.device ? Json(*report.device) : Json()}};
    for (const auto& [upscaler, stages, forms] : report.upscalers) {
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
                                     {"forms", forms},
                                     {"stages", stages}});
    }
    return to_text(json);
}

std::string to_json(const UpscaleReport& report) {
    Json json = describe(report.context, report.choice);
    json.update({{"device", report.device},
                 {"output", report.output.string()},
                 {"frames", report.forms.size()},
                 {"seconds", report.seconds}});
    for (const FormFlag& flag : kFormFlags) json["frames_in_form"][flag.key] = report.frames_with(flag);
    return to_text(json);
}

std::string to_json(const PicturesReport& report) {
    Json json = {{"upscaler", report.upscaler},
                 {"device", report.device},
                 {"skipped", report.skipped},
                 {"contexts", report.contexts},
                 {"seconds", report.seconds}};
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
    Json json = {{"device", report.device}, {"queue", report.queue}, {"still", report.still}};
    for (const auto& [context, result] : report.entries) {
        Json entry = describe(context, report.choice);
        entry.update({{"form", describe(result.form)},
                      {"frames", result.frames},
                      {"gpu_ms", result.gpu_ms},
                      {"record_us", result.record_us},
                      {"create_ms", result.create_ms},
                      {"memory_bytes", result.memory.total_bytes}});
        for (const auto& [name, milliseconds] : result.pass_ms)
            entry["passes"].push_back({{"name", name}, {"gpu_ms", milliseconds}});
        json["results"].push_back(std::move(entry));
    }
    return to_text(json);
}

std::string to_json(const ShadersReport& report) {
    Json json = describe(report.context, report.choice);
    json["form"] = describe(report.form);
    for (const ShadersReport::Pass& pass : report.passes) {
        Json entry = {{"name", pass.name}, {"shader", pass.shader}, {"invocations", pass.invocations}};
        if (!pass.vertex_shader.empty()) entry["vertex_shader"] = pass.vertex_shader;
        json["passes"].push_back(std::move(entry));
    }
    return to_text(json);
}

}  // namespace vernier::tools
