#include "cli/reports.hpp"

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

Json describe(const vnr_context_desc& context) {
    return {{"upscaler", context.upscaler->id},
            {"stage", stage_name(context.options.stage)},
            {"tone_mapped", context.conventions.color == VNR_COLOR_TONE_MAPPED},
            {"camera_motion", context.options.motion == VNR_MOTION_CAMERA},
            {"reactive_mask", context.options.reactive_mask},
            {"display_size", {context.display_size.width, context.display_size.height}},
            {"render_size", {context.max_render_size.width, context.max_render_size.height}}};
}

}  // namespace

std::string to_json(const ListReport& report) {
    Json json = {{"device", report.device ? Json(*report.device) : Json()}};
    for (const auto& [upscaler, stages] : report.upscalers) {
        json["upscalers"].push_back({{"id", upscaler->id},
                                     {"name", upscaler->name},
                                     {"temporal", upscaler->temporal},
                                     {"has_quality_modes", upscaler->has_quality_modes},
                                     {"reactive_mask", upscaler->reactive_mask != VNR_REACTIVE_NONE},
                                     {"upscales_alpha", upscaler->upscales_alpha},
                                     {"can_sharpen", upscaler->can_sharpen},
                                     {"stages", stages}});
    }
    return to_text(json);
}

std::string to_json(const UpscaleReport& report) {
    Json json = describe(report.context);
    json.update({{"device", report.device},
                 {"output", report.output.string()},
                 {"frames", report.frames},
                 {"seconds", report.seconds}});
    return to_text(json);
}

std::string to_json(const BenchReport& report) {
    Json json = {{"device", report.device}, {"queue", report.queue}, {"still", report.still}};
    for (const auto& [context, result] : report.entries) {
        Json entry = describe(context);
        entry.update({{"frames", result.frames},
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
    Json json = describe(report.context);
    for (const ShadersReport::Pass& pass : report.passes) {
        Json entry = {{"name", pass.name}, {"shader", pass.shader}, {"invocations", pass.invocations}};
        if (!pass.vertex_shader.empty()) entry["vertex_shader"] = pass.vertex_shader;
        json["passes"].push_back(std::move(entry));
    }
    return to_text(json);
}

}  // namespace vernier::tools
