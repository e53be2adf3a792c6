#include "layer/analyzer/report.hpp"

#include "layer/profile/fields.hpp"
#include "sequence/files.hpp"

namespace vernier::layer {

std::string write_report(const Capture& capture, const std::string& folder) {
    namespace fs = std::filesystem;
    fs::path base = fs::path(folder).lexically_normal();
    if (!base.has_filename()) base = base.parent_path();
    // The user may have made the folder, or be editing an earlier draft in it.
    const auto claim = [](const fs::path& path) {
        return fs::exists(path) ? fs::is_directory(path) && fs::is_empty(path) : fs::create_directories(path);
    };
    fs::path chosen = base;
    for (uint32_t number = 2; !claim(chosen); ++number) chosen = base.string() + "-" + std::to_string(number);

    const Suggestions suggestions = suggest(capture);
    tools::write_file(chosen / "frame.json", to_json(capture, suggestions));
    if (!suggestions.profile.empty()) tools::write_file(chosen / "profile.toml", suggestions.profile);
    tools::write_file(chosen / "report.html", to_page(capture, suggestions));
    return (chosen / "report.html").string();
}

const char* kind_name(vnr_matrix_kind kind) {
    constexpr std::array kNames{"other", "view", "projection", "view_projection"};
    return kNames.at(kind);
}

std::string_view layout_name(vnr_matrix_layout layout) { return names_of(layout).at(layout); }

const char* compare_name(VkCompareOp compare) {
    constexpr std::array kNames{"never", "<", "=", "<=", ">", "!=", ">=", "always"};
    return kNames[compare % kNames.size()];
}

}  // namespace vernier::layer
