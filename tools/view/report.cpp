#include "view/report.hpp"

#include <nlohmann/json.hpp>

namespace vernier::tools::view {
namespace {

using Json = nlohmann::json;

constexpr int kReportVersion = 1;

Json to_json(Size size) { return {size.width, size.height}; }

Json to_json(const std::vector<render::TimedPart>& parts) {
    Json times = Json::object();
    for (const render::TimedPart& part : parts) times[std::string(part.name)] = part.milliseconds;
    return times;
}

Json to_json(const vnr_presenter_status& status) {
    return {{"state", words_for(status.pacer.state)},
            {"multiplier", status.pacer.multiplier},
            {"real_presents", status.real_presents},
            {"generated_presents", status.generated_presents},
            {"added_latency_ms", status.added_latency_milliseconds}};
}

Json report_side(const Side& side, const std::vector<render::TimedPart>& passes) {
    Json options = Json::object();
    for (const std::span<const Option> rows : {form_options(), input_options()}) {
        for (const Option& row : rows) options[row.label] = row.words.at(side.options_in_use().*row.value);
    }
    Json report = {{"technique", side.settings().technique.id()},
                   {"options", options},
                   {"sharpness", side.settings().sharpness},
                   {"debug_view", vnr_debug_view_name(side.debug_view())},
                   {"render_size", to_json(side.render_size())},
                   {"passes_ms", to_json(passes)},
                   {"problem", side.problem()}};
    if (const auto pick = side.auto_pick()) {
        report["auto"] = {{"upscaler", side.upscaler()->id}, {"final", pick->is_final}, {"fits", pick->fits}};
    }
    return report;
}

}  // namespace

std::string report_state(const Settings& settings, const Stage& stage, const Playback& playback, const Window& window,
                         const Screen& screen, const Widgets& widgets, const char* activity) {
    const Measurement latest = stage.measurements().empty() ? Measurement() : stage.measurements().back();
    Json report = {{"version", kReportVersion},
                   {"frames", playback.frame_count()},
                   {"paused", settings.paused},
                   {"touring", playback.touring()},
                   {"minimised", window.minimised()},
                   {"activity", activity},
                   {"window_size", to_json(window.pixel_size())},
                   {"display_size", to_json(stage.display_size())},
                   {"wipe", settings.wipe},
                   {"frame_ms", to_json(latest.frame)},
                   {"generation", to_json(screen.status())},
                   {"controls", Json::object()}};
    if (latest.floor) report["floor_ms"] = *latest.floor;
    if (const auto status = stage.controller_status()) report["budget_ms"] = status->budget_milliseconds;
    for (size_t side = 0; side < stage.settings().side_count(); ++side) {
        report["sides"].push_back(report_side(stage.side(side), latest.passes.at(side)));
    }
    for (const auto& [name, box] : widgets.places()) {
        report["controls"][name] = {box.corner.x, box.corner.y, box.size.x, box.size.y};
    }
    return report.dump();
}

}  // namespace vernier::tools::view
