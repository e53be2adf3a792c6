// Draws and upscales frames for both sides, and measures them. It knows no window.
#pragma once

#include <deque>

#include "gpu/commands.hpp"
#include "render/artificial_load.hpp"
#include "render/gpu_timer.hpp"
#include "view/render_sizer.hpp"
#include "view/side.hpp"

namespace vernier::tools::view {

// Of a finished frame, in milliseconds.
struct Measurement {
    float scale = 0;  // The left side's render width / display width.
    // What a game with the left side's technique would spend. The right side and the UI are not in it.
    std::vector<render::TimedPart> frame;
    std::array<std::vector<render::TimedPart>, 2> passes;  // By side.
    std::optional<float> floor;
};

class Stage {
public:
    static constexpr size_t kKeptMeasurements = 120;

    // The device and the subject must outlive the stage.
    Stage(const gpu::Device& device, const Subject& subject);

    // Returns whether the pictures are now out of date.
    bool configure(const StageSettings& settings, Size window_size);
    // Submits a frame. The load is its time at display size.
    void draw(const Tick& tick, float load_milliseconds);
    // Takes the measurements of frames that have finished.
    void collect();
    // Waits for every frame.
    void finish();

    [[nodiscard]] const StageSettings& settings() const { return settings_; }
    [[nodiscard]] const Sequence* sequence() const { return content_->sequence(); }
    [[nodiscard]] Size display_size() const { return display_size_; }
    [[nodiscard]] const Side& side(size_t index) const { return sides_.at(index); }
    // The inputs that were drawn last, for either side. Their images last until the next frame or resize.
    [[nodiscard]] const render::LiveFrame& last_drawn() const { return last_drawn_; }
    // Since the sides were last rebuilt, oldest first.
    [[nodiscard]] const std::deque<Measurement>& measurements() const { return measurements_; }
    [[nodiscard]] std::optional<vnr_controller_status> controller_status() const { return sizer_.status(); }

private:
    struct Slot {
        explicit Slot(const gpu::Device& device) : timer(device), commands(device) {}

        render::GpuTimer timer;
        gpu::Commands commands;
        float scale = 0;
        float cpu_milliseconds = 0;
    };

    Slot& slot_of(uint64_t frame_number) { return slots_[frame_number % slots_.size()]; }
    render::LiveFrame draw_inputs(VkCommandBuffer commands, Side& side, const Tick& tick, Size render_size);
    void collect_oldest();

    const gpu::Device& device_;
    std::unique_ptr<Content> content_;
    UniqueDevice vernier_;
    std::array<Side, 2> sides_;
    render::ArtificialLoad load_;
    RenderSizer sizer_;
    StageSettings settings_;
    Size display_size_;
    SizeRange render_sizes_;
    FrameNumbers numbers_;
    render::LiveFrame last_drawn_;
    bool has_history_ = false;
    std::deque<Measurement> measurements_;
    std::deque<Slot> slots_;  // Last, so that its frames are waited for first.
};

}  // namespace vernier::tools::view
