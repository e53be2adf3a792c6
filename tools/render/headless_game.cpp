#include "render/headless_game.hpp"

#include <chrono>

#include "runner/describe.hpp"

namespace vernier::tools::render {

HeadlessGame::HeadlessGame(const gpu::Device& device, const Scene& scene, const GameSettings& settings)
    : scene_(scene),
      settings_(settings),
      renderer_(device, scene),
      inputs_(device, settings.display_size),
      load_(device),
      vernier_(lend_to_vernier(device)),
      upscaler_(device, *vernier_,
                {.upscaler = settings.upscaler,
                 .display_size = to_api(settings.display_size),
                 .conventions = describe_conventions(DepthConvention()),
                 .options = {.stage = settings.stage, .motion = VNR_MOTION_IMAGE, .reactive_mask = true},
                 .frames_in_flight = settings.frames_in_flight}),
      output_(make_output(device, settings.display_size)) {
    for (uint32_t slot = 0; slot < settings.frames_in_flight; ++slot) slots_.emplace_back(device);
}

std::optional<GameFrame> HeadlessGame::play(Size render_size, float load_milliseconds) {
    Slot& slot = slots_[submitted_ % slots_.size()];
    slot.frame = {.number = next_frame_number(), .render_size = render_size};
    const auto start = std::chrono::steady_clock::now();
    record(slot.commands.begin(), slot, load_milliseconds);
    slot.frame.cpu_milliseconds =
        std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
    slot.commands.submit();

    if (++submitted_ < slots_.size()) return std::nullopt;
    Slot& oldest = slots_[submitted_ % slots_.size()];
    oldest.commands.wait();
    oldest.frame.parts = oldest.timer.read();
    return oldest.frame;
}

void HeadlessGame::record(VkCommandBuffer commands, Slot& slot, float load_milliseconds) {
    const Size display_size = settings_.display_size;
    const Size render_size = slot.frame.render_size;
    View view = view_of(scene_, settings_.shot, display_size, submitted_);
    sample_for(settings_.upscaler, submitted_, width_ratio(display_size, render_size), view);

    slot.timer.start(commands);
    renderer_.prepare(commands, view);
    LiveFrame frame = inputs_.draw(commands, renderer_, view, render_size);
    frame.parameters.exposure = settings_.shot.exposure;
    slot.timer.end_part(commands, "scene");
    load_.spend(commands, load_milliseconds * pixel_share(display_size, render_size));
    slot.timer.end_part(commands, "load");
    upscaler_.record(commands, describe_frame(frame.parameters), frame, output_);
    slot.timer.end_part(commands, "upscale");
}

ColorImage HeadlessGame::picture() const { return read_back<ColorImage>(output_); }

}  // namespace vernier::tools::render
