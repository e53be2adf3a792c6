#include "view/stage.hpp"

#include <chrono>

namespace vernier::tools::view {
namespace {

std::vector<render::TimedPart> passes_of(const std::optional<vnr_timings>& timings) {
    std::vector<render::TimedPart> passes;
    for (uint32_t pass = 0; timings && pass < timings->pass_count; ++pass) {
        passes.push_back({timings->passes[pass].name, timings->passes[pass].milliseconds});
    }
    return passes;
}

// The floor and auto's trials, which a game would not run on every frame.
constexpr std::string_view kMeasuringPart = "measuring";

}  // namespace

Stage::Stage(const gpu::Device& device, const Subject& subject)
    : device_(device),
      content_(std::visit([&](const auto& shown) { return make_content(device, shown); }, subject)),
      vernier_(render::lend_to_vernier(device)),
      sides_{Side(device, *vernier_, *content_), Side(device, *vernier_, *content_)},
      load_(device) {
    for (uint32_t slot = 0; slot < kFramesInFlight; ++slot) slots_.emplace_back(device);
}

bool Stage::configure(const StageSettings& settings, Size window_size) {
    const Size display_size = sequence() != nullptr ? sequence()->display_size : window_size;
    const bool resized = display_size != display_size_;
    const bool changed = resized || settings != settings_;
    settings_ = settings;
    display_size_ = display_size;
    if (changed) {
        sizer_.configure(settings, display_size);
        render_sizes_ = sequence() != nullptr ? render_sizes_of(*sequence()) : sizer_.range();
    }

    // A hidden side keeps a picture, but no context.
    const std::array<SideSettings, 2> wanted = {settings.sides[kLeft],
                                                settings.split ? settings.sides[kRight] : SideSettings()};
    const auto sizes_for = [&](size_t side) {
        return wanted[side].full_size ? SizeRange{display_size, display_size} : render_sizes_;
    };
    const bool rebuilds = sides_[kLeft].must_rebuild(wanted[kLeft], display_size, sizes_for(kLeft)) ||
                          sides_[kRight].must_rebuild(wanted[kRight], display_size, sizes_for(kRight));
    if (rebuilds) {
        finish();
        device_.wait_idle();  // Others read the pictures.
        measurements_.clear();
        has_history_ = false;  // On both sides, to be fair to each.
    }
    if (resized) content_->resize(display_size);
    for (const size_t side : {kLeft, kRight}) sides_[side].configure(wanted[side], display_size, sizes_for(side));
    return changed || rebuilds;
}

void Stage::draw(const Tick& tick, float load_milliseconds) {
    if (numbers_.recorded - numbers_.completed == slots_.size()) collect_oldest();
    for (Side& side : sides_) side.prepare();
    Slot& slot = slot_of(++numbers_.recorded);
    VkCommandBuffer commands = slot.commands.begin();
    const auto start = std::chrono::steady_clock::now();
    const Size render_size = sizer_.render_size(numbers_.recorded);

    slot.timer.start(commands);
    content_->begin_frame(commands, tick);
    const render::LiveFrame left = draw_inputs(commands, sides_[kLeft], tick, render_size);
    slot.timer.end_part(commands, sequence() != nullptr ? "upload" : "scene");
    if (load_milliseconds > 0) {
        load_.spend(commands, load_milliseconds * render::pixel_share(display_size_, left.parameters.render_size));
        slot.timer.end_part(commands, "load");
    }
    sides_[kLeft].run_floor(commands, left, numbers_);
    sides_[kLeft].run_trials(commands, left, numbers_);
    slot.timer.end_part(commands, kMeasuringPart);
    sides_[kLeft].upscale(commands, left, numbers_);
    slot.timer.end_part(commands, "upscale");
    slot.scale = 1 / render::width_ratio(display_size_, left.parameters.render_size);
    slot.cpu_milliseconds = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();

    if (settings_.split) {
        const render::LiveFrame right = draw_inputs(commands, sides_[kRight], tick, render_size);
        sides_[kRight].run_trials(commands, right, numbers_);
        sides_[kRight].upscale(commands, right, numbers_);
    }
    slot.commands.submit();
    has_history_ = true;
}

render::LiveFrame Stage::draw_inputs(VkCommandBuffer commands, Side& side, const Tick& tick, Size render_size) {
    last_drawn_ =
        side.upscaler() == nullptr
            ? content_->native(commands)
            : content_->inputs(commands, *side.upscaler(), side.settings().full_size ? display_size_ : render_size);
    last_drawn_.parameters.reset |= tick.cut || !has_history_;
    return side.adapt(commands, last_drawn_);
}

void Stage::collect() {
    while (numbers_.completed < numbers_.recorded && slot_of(numbers_.completed + 1).commands.finished()) {
        collect_oldest();
    }
}

void Stage::finish() {
    while (numbers_.completed < numbers_.recorded) collect_oldest();
}

void Stage::collect_oldest() {
    const uint64_t number = ++numbers_.completed;
    Slot& slot = slot_of(number);
    slot.commands.wait();

    Measurement measured = {slot.scale,
                            slot.timer.read(),
                            {passes_of(sides_[kLeft].timings(number)), passes_of(sides_[kRight].timings(number))}};
    std::erase_if(measured.frame, [](const render::TimedPart& part) { return part.name == kMeasuringPart; });
    if (const auto floor = sides_[kLeft].floor_timings(number)) measured.floor = floor->total_milliseconds;
    sizer_.report(number, render::total_milliseconds(measured.frame), slot.cpu_milliseconds);

    measurements_.push_back(std::move(measured));
    if (measurements_.size() > kKeptMeasurements) measurements_.pop_front();
}

}  // namespace vernier::tools::view
