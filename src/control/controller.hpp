// Chooses each frame's render size: drops at once to what the cost model says will fit, and climbs slowly.
#pragma once

#include <array>

#include "control/cost_model.hpp"
#include "control/size_ladder.hpp"
#include "control/size_search.hpp"
#include "vernier/dynamic_resolution.h"

namespace vernier::control {

class Controller {
public:
    // `options` come from read_options.
    void configure(const vnr_controller_desc& options);
    void set_thermal_headroom(float headroom);
    void report(uint64_t frame, float gpu_milliseconds, float cpu_milliseconds);
    // `frame` is no less than newest_frame().
    vnr_size render_size(uint64_t frame);

    [[nodiscard]] uint64_t newest_frame() const { return frame_; }
    [[nodiscard]] vnr_controller_status status() const;

private:
    struct SizedFrame {
        uint64_t frame = 0;
        vnr_size size{};
    };

    // Counts of pixels, from the most to the fewest.
    struct Room {
        double keep;   // a size above this drops
        double drop;   // to this
        double climb;  // a size below this climbs to it
    };

    bool accept(uint64_t frame, float milliseconds, uint64_t& last_frame);
    void learn_cpu(double milliseconds);
    void steer();

    [[nodiscard]] const SizedFrame& sized(uint64_t frame) const { return frames_[frame % frames_.size()]; }
    [[nodiscard]] bool is_recent(uint64_t frame) const;
    [[nodiscard]] double budget() const;
    [[nodiscard]] double thermal_share() const;
    [[nodiscard]] double aim() const;
    [[nodiscard]] double cpu_allowance() const;
    [[nodiscard]] Room room() const;
    [[nodiscard]] vnr_limit limit() const;

    vnr_controller_desc options_{};
    SizeLadder ladder_;
    double thermal_headroom_ = 1;

    std::array<SizedFrame, VNR_MAX_CONTROLLER_DELAY + 1> frames_{};
    uint64_t frame_ = 0;      // the newest with a size
    uint64_t gpu_frame_ = 0;  // the newest with a GPU time
    uint64_t cpu_frame_ = 0;
    uint32_t ignored_times_ = 0;

    CostModel model_;
    SizeSearch search_;
    std::array<double, 2> last_cpu_times_{};
    double cpu_milliseconds_ = 0;
    double pixels_before_slow_cpu_ = 0;

    uint32_t rung_ = 0;
    double cooldown_frames_ = 0;
    double evidence_ = 0;      // for a climb: the spare share of pixels, summed over the frames that had any
    double climb_pixels_ = 0;  // how far the climb has come, which may be between rungs; 0 if there is none
};

}  // namespace vernier::control
