#include "cli/render_command.hpp"

#include "cli/progress.hpp"
#include "render/demo/demo_scene.hpp"
#include "render/film.hpp"
#include "render/gltf/gltf_scene.hpp"
#include "sequence/sequence_writer.hpp"

namespace vernier::tools {
namespace {

constexpr uint32_t kMostRenderedFrames = 10000;
constexpr uint32_t kMaxReferenceSamples = 1024;

class RenderCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("OUTPUT", output_, "Folder for the sequence");
        arguments.path("--scene", scene_file_, "A .gltf or .glb file to draw in place of the demo scene");
        arguments.size("--display", settings_.display_size, "Display size");
        arguments.number("--scale", settings_.scale, 1, 3, "Display size / render size");
        arguments.integer("--frames", frames_, 1, kMostRenderedFrames, "Number of frames, at 60 a second");
        arguments.integer("--reference-from", reference_from_, 0, kMostRenderedFrames,
                          "First frame with a reference; references take most of the time");
        arguments.integer("--reference-samples", settings_.reference_samples, 1, kMaxReferenceSamples,
                          "Samples in each pixel of a reference");
        arguments.integer("--seed", seed_, 0, UINT32_MAX, "Picks the camera's path, the light and the exposure");
        arguments.flag("--still", still_, "Hold the camera still; objects still move");
        arguments.number("--bloom", settings_.bloom, 0, 1, "Share of the light that is spread into a glow");
    }

    ExitStatus run() override {
        const render::Scene scene = scene_file_.empty() ? render::make_demo_scene() : render::load_gltf(scene_file_);
        settings_.shot = render::make_shot(seed_);
        if (still_) {
            settings_.shot.orbit_speed = settings_.shot.dolly_speed = 0;
        }
        const gpu::Device device;
        render::Film film(device, scene, settings_);
        SequenceWriter writer(output_, settings_.display_size, film.depth_convention());
        Progress progress("render", frames_);
        for (uint32_t frame = 0; frame < frames_; ++frame) {
            writer.add_frame(film.parameters(frame), film.inputs(frame),
                             frame >= reference_from_ ? film.reference(frame) : ColorImage());
            progress.advance();
        }
        writer.finish();
        return ExitStatus::kDone;
    }

private:
    std::filesystem::path output_;
    std::filesystem::path scene_file_;
    render::FilmSettings settings_;
    uint32_t frames_ = 48;
    uint32_t reference_from_ = 24;
    uint32_t seed_ = 0;
    bool still_ = false;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace vernier::tools
