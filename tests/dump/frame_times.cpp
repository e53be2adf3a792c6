// Measures the figures in docs/performance.md: what a game's thread spends on a frame before, during and after a dump.
// usage: dump_frame_times vulkan|gles FOLDER [DISPLAY_HEIGHT]
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "runner/bench_scene.hpp"
#include "runner/describe.hpp"
#include "runner/input_textures.hpp"
#include "vernier/dump.h"

namespace {

using namespace vernier;
using namespace tools;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kPeriod{16'667};
constexpr uint32_t kFramesInFlight = 2;
constexpr uint32_t kDumpedFrames = 30;

// Draws the same inputs sixty times a second.
class Game {
public:
    Game(Backend backend, Size display) : device_(open_device({.backend = backend})), inputs_(*device_) {
        const BenchScene scene = {{display.width / 2, display.height / 2}, true};
        const vnr_context_desc desc = {.upscaler = vnr_upscaler_find("quality"),
                                       .display_size = to_api(display),
                                       .max_render_size = to_api(scene.render_size),
                                       .conventions = describe_conventions(BenchScene::kDepth),
                                       .options = {.motion = VNR_MOTION_IMAGE},
                                       .frames_in_flight = kFramesInFlight};
        context_ = device_->create_context(desc, Format::kRgba16f);
        output_ = device_->create_texture({Format::kRgba16f, display, output_use(desc)});
        frame_ = describe_frame(scene.parameters(1, {}));
        inputs_.upload(scene.draw(1, {}), desc, frame_);
        device_->finish();
        fmt::print("{}, {}\n", device_->properties().name, device_->properties().api);
    }

    [[nodiscard]] vnr_context* context() const { return context_->handle(); }

    // Prints the milliseconds from waiting for a free slot to submitting, since a driver's locks can stall any of that.
    void play(std::string_view phase, const std::function<bool(size_t frames)>& goes_on) {
        std::vector<double> times;
        while (goes_on(times.size())) {
            const Clock::time_point start = Clock::now();
            if (++submitted_ > kFramesInFlight) device_->wait_for_oldest();
            FrameTextures textures = inputs_.textures();
            textures.output = {.texture = output_.get(), .overwritten = true};
            context_->record(frame_, textures);
            device_->submit();
            times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
            std::this_thread::sleep_until(start + kPeriod);
        }
        fmt::print("{}: {:.1f}\n", phase, fmt::join(times, " "));
        std::ranges::sort(times);
        if (!times.empty()) fmt::print("  median {:.2f}, longest {:.2f}\n", times[times.size() / 2], times.back());
        std::fflush(stdout);
    }

private:
    std::unique_ptr<Device> device_;
    InputTextures inputs_;
    std::unique_ptr<Texture> output_;
    std::unique_ptr<Context> context_;
    vnr_frame frame_{};
    uint64_t submitted_ = 0;
};

void measure(Backend backend, const std::string& folder, uint32_t height) {
    Game game(backend, {height * 16 / 9, height});
    check(vnr_dump_watch(game.context(), (folder + "/now").c_str()));
    game.play("before", [](size_t frames) { return frames < 10; });

    const vnr_dump_desc desc = {folder.c_str(), kDumpedFrames};
    const Clock::time_point start = Clock::now();
    check(vnr_dump_start(game.context(), &desc));
    fmt::print("vnr_dump_start: {:.2f}\n", std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    game.play("dumped", [](size_t frames) { return frames < kDumpedFrames; });

    // A frame, and not the question, is to be what notices the end. So this asks the folder.
    const std::filesystem::path last = std::filesystem::path(folder) / "output" / frame_file_name(kDumpedFrames - 1);
    constexpr size_t kPatience = 3600;
    game.play("while files are written", [&](size_t frames) { return frames < kPatience && !exists(last); });
    game.play("after", [](size_t frames) { return frames < 20; });
    check(vnr_dump_finish(game.context()));
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 3) throw std::runtime_error("usage: dump_frame_times vulkan|gles FOLDER [DISPLAY_HEIGHT]");
    measure(std::string_view(argv[1]) == "gles" ? Backend::kGles : Backend::kVulkan, argv[2],
            argc > 3 ? std::stoul(argv[3]) : 2160);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
