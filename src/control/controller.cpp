#include "control/controller.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::control {
namespace {

constexpr float kLongestMilliseconds = 10000;
constexpr double kShortestMilliseconds = 0.001;

constexpr double kNoiseDeviations = 1.95;  // left free below the budget
constexpr double kNoiseToHysteresis = 0.65;
constexpr double kDropIntoBand = 0.6;  // how far into the hysteresis a drop goes, so that the next is not due at once
constexpr double kCaution = 0.6;       // see CostModel::pixels_within
constexpr double kSureCaution = 2;
constexpr double kClimbRate = 0.025;  // of the pixels, for each frame
constexpr double kEvidenceForClimb = 0.23;

constexpr double kWarmHeadroom = 0.3;
constexpr double kHottestShare = 0.75;  // of the budget

constexpr double kCpuSmoothing = 0.1;
constexpr double kCpuStep = 0.15;
// A GPU that waits for the CPU reads about as slow as the CPU.
constexpr double kCpuTolerance = 1.1;
// The time between presents wavers even when none is late.
constexpr double kVsyncTolerance = 1.1;

}  // namespace

void Controller::configure(const vnr_controller_desc& options) {
    const double pixels = gpu_frame_ == 0 ? pixels_of(options.range.optimal) : ladder_.pixels(rung_);
    if (options.times_include_vsync != options_.times_include_vsync) {  // the times so far meant something else
        model_ = {};
        search_ = {};
        gpu_frame_ = 0;
    }
    options_ = options;
    ladder_ = SizeLadder(options);
    rung_ = ladder_.rung_within(pixels);
    cooldown_frames_ = std::min<double>(cooldown_frames_, options.cooldown_seconds * options.frames_per_second);
}

void Controller::set_thermal_headroom(float headroom) {
    if (!std::isnan(headroom)) {
        thermal_headroom_ = std::clamp(headroom, 0.0F, 1.0F);
    }
}

void Controller::report(uint64_t frame, float gpu_milliseconds, float cpu_milliseconds) {
    if (accept(frame, cpu_milliseconds, cpu_frame_)) {
        learn_cpu(cpu_milliseconds);
    }
    if (!accept(frame, gpu_milliseconds, gpu_frame_)) {
        return;
    }
    const double pixels = pixels_of(sized(frame).size);
    if (!options_.times_include_vsync) {
        model_.learn(frame, pixels, std::max<double>(gpu_milliseconds, kShortestMilliseconds));
    } else if (cpu_allowance() == 0 && cpu_milliseconds <= budget()) {  // or else the CPU made it late
        search_.learn(frame, pixels, gpu_milliseconds > budget() * kVsyncTolerance, frame_);
    }
}

bool Controller::accept(uint64_t frame, float milliseconds, uint64_t& last_frame) {
    if (milliseconds == 0) {
        return false;
    }
    if (!(milliseconds > 0 && milliseconds <= kLongestMilliseconds) || frame <= last_frame ||
        sized(frame).frame != frame) {
        ++ignored_times_;
        return false;
    }
    last_frame = frame;
    return true;
}

// The median of three leaves out a hitch, and follows a step as soon as the cost model does.
void Controller::learn_cpu(double milliseconds) {
    if (cpu_milliseconds_ == 0) {
        last_cpu_times_.fill(milliseconds);
    }
    const auto [least, most] = std::minmax(last_cpu_times_[0], last_cpu_times_[1]);
    const double change = std::clamp(milliseconds, least, most) - cpu_milliseconds_;
    cpu_milliseconds_ += std::abs(change) > kCpuStep * cpu_milliseconds_ ? change : kCpuSmoothing * change;
    last_cpu_times_ = {last_cpu_times_[1], milliseconds};
}

vnr_size Controller::render_size(uint64_t frame) {
    if (frame != frame_) {
        frame_ = frame;
        if (is_recent(gpu_frame_)) {
            steer();
        }
        frames_[frame % frames_.size()] = {frame, ladder_.size(rung_)};
    }
    return sized(frame).size;
}

void Controller::steer() {
    const Room room = this->room();
    const double pixels = ladder_.pixels(rung_);
    cooldown_frames_ = std::max(cooldown_frames_ - 1, 0.0);
    if (cpu_allowance() == 0) {
        pixels_before_slow_cpu_ = pixels;
    }
    if (pixels > room.keep) {
        rung_ = ladder_.rung_within(room.drop);
        cooldown_frames_ = options_.cooldown_seconds * options_.frames_per_second;
        evidence_ = climb_pixels_ = 0;
        return;
    }

    // Much room is soon believed. A little may be noise, and has to last.
    const double spare = rung_ < ladder_.top() ? room.climb / ladder_.pixels(rung_ + 1) - 1 : 0;
    evidence_ = spare > 0 ? evidence_ + spare : 0;
    if (climb_pixels_ == 0 && evidence_ >= kEvidenceForClimb && cooldown_frames_ == 0) {
        climb_pixels_ = pixels;
    }
    if (climb_pixels_ > 0) {
        climb_pixels_ = std::min(climb_pixels_ * (1 + kClimbRate), room.climb);
        rung_ = std::max(rung_, ladder_.rung_within(climb_pixels_));
        if (climb_pixels_ == room.climb || rung_ == ladder_.top()) {
            climb_pixels_ = 0;
        }
    }
}

bool Controller::is_recent(uint64_t frame) const { return frame != 0 && frame_ - frame <= 2 * frames_.size(); }

double Controller::budget() const { return 1000.0 / options_.frames_per_second; }

double Controller::thermal_share() const {
    if (options_.times_include_vsync) {  // such times cannot show how much of the budget is used
        return 1;
    }
    return kHottestShare + (1 - kHottestShare) * std::min(thermal_headroom_ / kWarmHeadroom, 1.0);
}

double Controller::aim() const {
    return budget() * (1 - options_.margin) * thermal_share() * std::exp(-kNoiseDeviations * model_.noise());
}

// How long the GPU may take because the CPU does, or 0.
double Controller::cpu_allowance() const {
    return is_recent(cpu_frame_) && cpu_milliseconds_ > budget() ? cpu_milliseconds_ * kCpuTolerance : 0;
}

Controller::Room Controller::room() const {
    if (options_.times_include_vsync) {
        // It has learnt nothing while every frame so far was late for the CPU.
        const double pixels = search_.pixels() > 0 ? search_.pixels() : ladder_.pixels(rung_);
        return {pixels, pixels, pixels};
    }
    const auto within = [this](double milliseconds) { return model_.pixels_within(milliseconds, frame_, kCaution); };
    const double band = options_.hysteresis + kNoiseToHysteresis * model_.noise();
    const double longest = std::max(aim(), cpu_allowance() * thermal_share());
    double climb = within(aim() * (1 - band));
    // A slow CPU is a reason to keep the size that it found, but not to climb past it: it may catch up at any moment.
    if (cpu_allowance() > 0) {
        const double beside_cpu = within(aim() * (1 - band) * cpu_milliseconds_ / budget());
        climb = std::max(climb, std::min(beside_cpu, pixels_before_slow_cpu_));
    }
    // A second drop would come a whole delay later, so the first must be enough even if pixels prove cheap.
    const double sure = model_.pixels_within(longest, frame_, kSureCaution);
    return {within(longest), std::min(within(longest * (1 - band * kDropIntoBand)), sure), climb};
}

vnr_limit Controller::limit() const {
    if (!is_recent(gpu_frame_)) {
        return VNR_LIMIT_UNKNOWN;
    }
    if (rung_ == 0 && room().keep < ladder_.pixels(0)) {
        return VNR_LIMIT_MIN_SIZE;
    }
    if (cpu_allowance() > 0) {
        return VNR_LIMIT_CPU;
    }
    if (rung_ == ladder_.top()) {
        return VNR_LIMIT_MAX_SIZE;
    }
    return thermal_share() < 1 ? VNR_LIMIT_THERMAL : VNR_LIMIT_GPU;
}

vnr_controller_status Controller::status() const {
    vnr_controller_status status{};
    status.render_size = ladder_.size(rung_);
    status.min_size = ladder_.size(0);
    status.max_size = ladder_.size(ladder_.top());
    status.limit = limit();
    status.budget_milliseconds = static_cast<float>(budget());
    status.aim_milliseconds = static_cast<float>(aim());
    if (gpu_frame_ != 0 && !options_.times_include_vsync) {
        status.fixed_milliseconds = static_cast<float>(model_.fixed_milliseconds());
        status.milliseconds_per_megapixel = static_cast<float>(model_.milliseconds_per_pixel() * 1e6);
    }
    status.ignored_times = ignored_times_;
    return status;
}

}  // namespace vernier::control
