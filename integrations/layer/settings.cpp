#include "layer/settings.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "layer/log.hpp"

namespace vernier::layer {
namespace {

std::string text_variable(const char* name, const char* otherwise) {
#ifdef _WIN32  // where narrow variables are not UTF-8
    const wchar_t* text = _wgetenv(std::filesystem::path(name).c_str());
#else
    const char* text = std::getenv(name);
#endif
    return text != nullptr && *text != 0 ? std::filesystem::path(text).string() : otherwise;
}

std::string path_variable(const char* name, const char* otherwise) {
    const std::string path = text_variable(name, otherwise);
    std::error_code no_working_folder;
    return path.empty() ? path : std::filesystem::absolute(path, no_working_folder).string();
}

template <typename Number>
void read_number(const char* name, Number& value, Number lowest, Number highest) {
    const std::string text = text_variable(name, "");
    if (text.empty()) return;
    Number given{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, given);
    if (error == std::errc{} && end == last && given >= lowest && given <= highest) {
        value = given;
    } else {
        log(fmt::format("{} is ignored: \"{}\" is not a {}number from {} to {}", name, text,
                        std::is_integral_v<Number> ? "whole " : "", lowest, highest));
    }
}

Settings read_settings() {
    Settings read;
    read_number("VERNIER_SCALE", read.scale, 1.0F, 3.0F);
    read_number("VERNIER_SHARPNESS", read.sharpness, 0.0F, 1.0F);
    read_number("VERNIER_FRAME_MULTIPLIER", read.frame_multiplier, 1U, 4U);
    read_number("VERNIER_REFRESH_RATE", read.refresh_rate, 10.0F, 1000.0F);
    read_number("VERNIER_MIN_FRAME_RATE", read.min_frame_rate, 1.0F, 1000.0F);
    read_number("VERNIER_CAPTURE_FRAME", read.capture_frame, 1U, UINT32_MAX);
    read.upscaler = text_variable("VERNIER_UPSCALER", "spatial");
    read.vendor_libraries = {text_variable("VERNIER_FFX_LIBRARY", ""), text_variable("VERNIER_DLSS_LIBRARY", ""),
                             text_variable("VERNIER_XESS_LIBRARY", "")};
    read.ffx_version = text_variable("VERNIER_FFX_VERSION", "");
    read.profile = path_variable("VERNIER_PROFILE", "");
    read.capture_folder = path_variable("VERNIER_CAPTURE_FOLDER", "vernier-capture");
    read.capture_trigger = path_variable("VERNIER_CAPTURE_TRIGGER", "vernier-capture-now");
    return read;
}

}  // namespace

const Settings& settings() {
    static const Settings& read = *new Settings(read_settings());  // outlives the game's static destructors
    return read;
}

}  // namespace vernier::layer
