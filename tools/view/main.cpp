// The program that `vernier view` starts. It is apart so that the other commands need no window system's libraries.
#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/debug_view_option.hpp"
#include "cli/network_option.hpp"
#include "cli/view_command.hpp"
#include "render/demo/demo_scene.hpp"
#include "render/gltf/gltf_scene.hpp"
#include "vernier/pacing.h"
#include "view/screenshot.hpp"
#include "view/viewer.hpp"

namespace vernier::tools::view {
namespace {

namespace fs = std::filesystem;

// Enough for a temporal upscaler to settle.
constexpr uint32_t kFramesForScreenshot = 32;

Subject read_subject(const fs::path& path) {
    if (path.empty()) return render::make_demo_scene();
    if (!fs::exists(path)) throw std::runtime_error(fmt::format("there is no file or folder {}", path.string()));
    if (fs::is_directory(path) || path.extension() == ".json") return read_sequence(path);
    return render::load_gltf(path);
}

std::string name_of(const fs::path& path) {
    if (path.empty()) return "Demo scene";
    const fs::path whole = fs::canonical(path);
    return (whole.filename() == kManifestName ? whole.parent_path() : whole).filename().string();
}

bool has_native_picture(const Subject& subject) {
    const auto* sequence = std::get_if<Sequence>(&subject);
    return sequence == nullptr ||
           std::ranges::none_of(sequence->frames, [](const Frame& frame) { return frame.files.reference.empty(); });
}

class ViewCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.optional_path("INPUT", input_, "A .gltf or .glb file, or a sequence; without one, the demo scene");
        arguments.text("--upscaler", left_,
                       "An id from `vernier list` or its last word, auto or native; by default quality");
        arguments.text("--against", right_, "The same, for the right side, or none; native if there is such a picture");
        arguments.number("--scale", session_.settings.stage.ratio, 1, 3, "Display size / render size, for a scene");
        arguments.number("--budget", session_.settings.stage.sides[kLeft].budget_milliseconds, kLeastBudgetMilliseconds,
                         kMostBudgetMilliseconds, "Milliseconds for one upscale, for auto");
        network_.declare(arguments);
        debug_view_.declare(arguments);
        arguments.integer("--generate", multiplier_, 2, VNR_MAX_PACER_MULTIPLIER,
                          "Turn frame generation on, with this many presents for each real frame");
        arguments.vendor_libraries();
        arguments.size("--display", window_size_, "The window's size");
        arguments.flag("--paused", session_.settings.paused, "Stop at the first frame");
        arguments.integer("--frames", session_.frames, 1, UINT32_MAX,
                          "Draw this many frames, at 60 a second, and quit");
        arguments.path("--screenshot", session_.screenshot,
                       "Save the last frame as a new PNG file; without --frames, that is the 32nd");
        arguments.flag("--json", session_.reports, "Print the state and the GPU times, a line for each frame");
        arguments.flag("--validate", validate_, kValidationHelp);
    }

    ExitStatus run() override {
        const Subject subject = read_subject(input_);
        complete_session(subject);
        const Window window("Vernier: " + session_.subject_name,
                            window_size_.area() > 0 ? std::optional(window_size_) : std::nullopt);

        ExitStatus status = ExitStatus::kDone;
        gpu::DeviceOptions options = {.prefer_shader_float16 = true,
                                      .instance_extensions = window.instance_extensions(),
                                      .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
        if (validate_) options.on_validation_message = print_as_finding(status);
        run_viewer(gpu::Device(std::move(options)), window, subject, session_);
        return status;
    }

private:
    void complete_session(const Subject& subject) {
        session_.subject_name = name_of(input_);
        if (multiplier_ != 0) session_.settings.generation = {.on = true, .multiplier = multiplier_};
        StageSettings& stage = session_.settings.stage;
        stage.split = right_ != "none";
        if (right_.empty() || !stage.split) right_ = has_native_picture(subject) ? "native" : "bilinear";
        const bool has_weights = !network_.weights().empty();  // A bad file is refused before there is a window.
        if (left_.empty()) left_ = has_weights ? kNetworkUpscaler : "quality";
        stage.sides[kLeft].network = &network_;
        stage.sides[kRight] = stage.sides[kLeft];
        stage.sides[kLeft].technique = find_technique(left_);
        stage.sides[kRight].technique = find_technique(right_);
        if (const vnr_upscaler* named = stage.sides[kLeft].technique.upscaler) debug_view_.require_of(*named);
        stage.sides[kLeft].debug_view = debug_view_.view();
        if (session_.settings.paused && (session_.frames > 0 || !session_.screenshot.empty())) {
            throw std::runtime_error("--paused cannot go with --frames or --screenshot, which play to their end");
        }
        if (session_.screenshot.empty()) return;
        prepare_screenshot(session_.screenshot);
        if (session_.frames == 0) session_.frames = kFramesForScreenshot;
    }

    fs::path input_;
    std::string left_;
    std::string right_;
    NetworkOption network_;
    DebugViewOption debug_view_;
    uint32_t multiplier_ = 0;
    Size window_size_;
    bool validate_ = false;
    Session session_;
};

std::unique_ptr<Command> make_viewer() { return std::make_unique<ViewCommand>(); }

}  // namespace
}  // namespace vernier::tools::view

int main(int argc, char** argv) {
    using namespace vernier::tools;
    return run_program(argc, argv, {{"view", kViewSummary, view::make_viewer}});
}
