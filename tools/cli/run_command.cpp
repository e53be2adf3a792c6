// vernier run: sets the layer's environment variables, and becomes the program.
#include "cli/run_command.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <set>
#include <sstream>
#include <system_error>

#include "layer/profile/order.hpp"
#include "layer/profile/profile.hpp"

namespace vernier::tools {
namespace {

void set_variable(const char* name, const std::string& value) {
    if (setenv(name, value.c_str(), 1) != 0) throw std::system_error(errno, std::generic_category(), name);
}

// Absolute, as a launcher may start the game in another folder.
void set_path_variable(const char* name, std::filesystem::path path, const char* otherwise = "") {
    const char* inherited = std::getenv(name);
    if (path.empty()) path = inherited != nullptr && *inherited != '\0' ? inherited : otherwise;
    if (!path.empty()) set_variable(name, std::filesystem::absolute(path));
}

// The build folder is laid out as an installation.
std::filesystem::path installation() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

// A word with no folder and no extension names a profile that comes with Vernier, unless there is such a file.
std::filesystem::path find_profile(const std::filesystem::path& typed) {
    if (typed.empty() || typed != typed.stem() || std::filesystem::is_regular_file(typed)) return typed;
    std::set<std::string> names;
    std::error_code none_installed;
    const auto folder = installation() / "share/vernier/profiles";
    for (const auto& file : std::filesystem::directory_iterator(folder, none_installed)) {
        if (file.path().stem() == typed) return file.path();
        names.insert(file.path().stem());
    }
    throw std::runtime_error(fmt::format("--profile: \"{}\" is neither a file nor one of the profiles in {}: {}",
                                         typed.string(), folder.string(), fmt::join(names, ", ")));
}

constexpr const char* kManifest = "vulkan/implicit_layer.d/vernier_layer.json";

bool has_another_layer(const std::string& data_folders, const std::filesystem::path& our_manifest) {
    std::istringstream list(data_folders);
    for (std::string folder; std::getline(list, folder, ':');) {
        const auto manifest = std::filesystem::path(folder) / kManifest;
        std::error_code absent;
        if (!std::filesystem::equivalent(manifest, our_manifest, absent) && std::filesystem::exists(manifest, absent))
            return true;
    }
    return false;
}

// The Vulkan loader looks for implicit layers in each of XDG_DATA_DIRS.
void offer_layer() {
    const auto prefix = installation();
    const auto data = prefix / "share";
    const auto manifest = data / kManifest;
    const auto library = prefix / "lib/vernier/libVkLayer_vernier.so";
    for (const auto& part : {manifest, library}) {
        if (!std::filesystem::exists(part))
            throw std::runtime_error("the layer (the CMake target vernier_layer) is missing: " + part.string());
    }
    if (data.string().find(':') != std::string::npos)
        throw std::runtime_error("Vulkan cannot look for layers in a path with a colon: " + data.string());
    const char* inherited = std::getenv("XDG_DATA_DIRS");
    std::string folders = inherited != nullptr && *inherited != '\0' ? inherited : "/usr/local/share:/usr/share";
    // Of two layers with one name, old loaders take the last and new ones the first. Both pass over a repeated path.
    if (has_another_layer(folders, manifest)) folders += ":" + (data / ".").string();
    set_variable("XDG_DATA_DIRS", data.string() + ":" + folders);
    set_variable("VERNIER_LAYER", "1");
}

class RunCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.number("--scale", scale_, 1, 3, "The window's size / the size at which the program draws");
        arguments.number("--sharpness", sharpness_, 0, 1, "Sharpen what the program shows");
        arguments.text("--upscaler", upscaler_,
                       "For those two, one that works from colour alone (default: spatial); for --profile, an order "
                       "such as dlss,neural,quality");
        arguments.integer("--frame-multiplier", multiplier_, 1, 4, "Frames to show for each that the program draws");
        arguments.number("--refresh-rate", refresh_rate_, 10, 1000, "The display's, to pace those by (default: 60)");
        arguments.number("--min-frame-rate", min_frame_rate_, 1, 1000, "Generate none below this rate (default: 24)");
        arguments.path("--profile", profile_,
                       "Puts a temporal upscaler inside the program's frame: a TOML file, or a name such as neverball");
        arguments.path("--ffx", ffx_, "The library of the upscaler ffx (default: AMD's name, beside the program)");
        arguments.text("--ffx-version", ffx_version_, "One of its versions, as `vernier list` shows them");
        arguments.path("--dlss", dlss_, "The folder with DLSS's library (default: the program's)");
        arguments.integer("--capture-frame", capture_frame_, 1, UINT32_MAX, "Analyse this frame, counting from 1");
        arguments.path("--trigger", trigger_,
                       "Analyse the next frame whenever this file is created (default: vernier-capture-now)");
        arguments.path("--capture-folder", folder_, "Where reports go (default: vernier-capture)");
        arguments.path("--log", log_, "Add the layer's messages to this file, not to standard error");
    }

    ExitStatus run() override {
        if (program_words == nullptr || *program_words == nullptr)
            throw std::runtime_error("name the program to run after --, as in: vernier run --scale 1.5 -- vkcube");
        profile_ = find_profile(profile_);
        check_upscaler();
        check_profile();
        offer_layer();
        if (scale_ > 0) set_variable("VERNIER_SCALE", fmt::format("{}", scale_));
        if (sharpness_ >= 0) set_variable("VERNIER_SHARPNESS", fmt::format("{}", sharpness_));
        if (!upscaler_.empty()) set_variable("VERNIER_UPSCALER", upscaler_);
        if (multiplier_ > 0) set_variable("VERNIER_FRAME_MULTIPLIER", std::to_string(multiplier_));
        if (refresh_rate_ > 0) set_variable("VERNIER_REFRESH_RATE", fmt::format("{}", refresh_rate_));
        if (min_frame_rate_ > 0) set_variable("VERNIER_MIN_FRAME_RATE", fmt::format("{}", min_frame_rate_));
        if (capture_frame_ > 0) set_variable("VERNIER_CAPTURE_FRAME", std::to_string(capture_frame_));
        if (!ffx_version_.empty()) set_variable("VERNIER_FFX_VERSION", ffx_version_);
        set_path_variable("VERNIER_FFX_LIBRARY", ffx_);
        set_path_variable("VERNIER_DLSS_LIBRARY", dlss_);
        set_path_variable("VERNIER_PROFILE", profile_);
        set_path_variable("VERNIER_CAPTURE_TRIGGER", trigger_, "vernier-capture-now");
        set_path_variable("VERNIER_CAPTURE_FOLDER", folder_, "vernier-capture");
        set_path_variable("VERNIER_LOG", log_);
        execvp(*program_words, program_words);
        const int error = errno;
        throw std::system_error(error, std::generic_category(), fmt::format("cannot run {}", *program_words));
    }

    static inline char** program_words = nullptr;

private:
    void check_upscaler() const {
        if (upscaler_.empty()) return;
        if (layer::is_temporal_order(upscaler_)) {
            if (!profile_.empty() || std::getenv("VERNIER_PROFILE") != nullptr) return;
            throw std::runtime_error(fmt::format("--upscaler: {} needs depth and jitter, and so --profile", upscaler_));
        }
        const vnr_upscaler* upscaler = vnr_upscaler_find(upscaler_.c_str());
        if (upscaler == nullptr)
            throw std::runtime_error(fmt::format("--upscaler: there is no \"{}\"; see vernier list", upscaler_));
        if (sharpness_ > 0 && !upscaler->can_sharpen)
            throw std::runtime_error(fmt::format("--sharpness: {} cannot sharpen", upscaler_));
    }

    void check_profile() const {
        if (profile_.empty()) return;
        std::string mistakes;
        for (const std::string& mistake : layer::read_profile_file(profile_).mistakes) mistakes += "\n" + mistake;
        if (!mistakes.empty()) throw std::runtime_error("the profile cannot be used:" + mistakes);
    }

    // What is not given is left to the environment.
    float scale_ = 0, sharpness_ = -1, refresh_rate_ = 0, min_frame_rate_ = 0;
    uint32_t multiplier_ = 0, capture_frame_ = 0;
    std::string upscaler_, ffx_version_;
    std::filesystem::path profile_, trigger_, folder_, log_, ffx_, dlss_;
};

}  // namespace

int set_program_aside(int argc, char** argv) {
    if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
    for (int index = 2; index < argc; ++index) {
        if (std::string_view(argv[index]) != "--") continue;
        RunCommand::program_words = argv + index + 1;
        return index;
    }
    return argc;
}

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace vernier::tools
