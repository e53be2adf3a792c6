#include "view/playback.hpp"

#include <algorithm>

namespace vernier::tools::view {
namespace {

// About as many as a temporal upscaler needs to settle.
constexpr size_t kReplayedFrames = 32;
// A slow device shows slow motion, and not leaps that no upscaler would be given.
constexpr float kLongestFrameSeconds = 1.0F / 30;
// A recording's stall is not played at its full length.
constexpr float kLongestGapSeconds = 0.25F;

}  // namespace

Playback::Playback(const Subject& subject) : sequence_(std::get_if<Sequence>(&subject)) {
    if (const auto* scene = std::get_if<render::Scene>(&subject)) rig_.emplace(*scene);
}

void Playback::update(const Settings& settings, const Requests& requests, const Steering& steering, float seconds,
                      float aspect) {
    if (rig_) {
        update_scene(settings, requests, steering, seconds, aspect);
    } else {
        update_sequence(settings, requests, seconds);
    }
}

void Playback::update_scene(const Settings& settings, const Requests& requests, const Steering& steering, float seconds,
                            float aspect) {
    if (requests.step) {
        scene_seconds_ += render::kFrameSeconds * settings.speed;
    } else if (!settings.paused && !recent_.empty()) {
        scene_seconds_ += std::min(seconds, kLongestFrameSeconds) * settings.speed;
    }
    const auto time = static_cast<float>(scene_seconds_);
    const bool steered = steering != Steering();
    const bool cut = requests.tour && !rig_->touring();
    if (steered) rig_->steer(steering, time, aspect);
    if (cut) rig_->resume_tour();
    if (!settings.paused || requests.step || steered || cut || recent_.empty()) {
        add({time, rig_->camera(time, aspect)}, cut);
    }
}

void Playback::update_sequence(const Settings& settings, const Requests& requests, float seconds) {
    const Frame& next = sequence_->frames[frame_count() % sequence_->frames.size()];
    const float gap = std::clamp(next.parameters.delta_ms / 1000, 0.0F, kLongestGapSeconds);
    const float passed = settings.paused ? 0 : seconds * settings.speed;
    waited_seconds_ += passed;
    // A frame goes to the refresh nearest its time. None is ever skipped, since history needs them all.
    const bool due = passed > 0 && waited_seconds_ + passed / 2 >= gap;
    if (due) waited_seconds_ = std::min(waited_seconds_ - gap, gap / 2);
    if (due || requests.step || recent_.empty()) add({}, false);
}

void Playback::add(const render::Moment& moment, bool cut) {
    recent_.push_back({frame_count(), moment, recent_.empty() || cut ? moment : recent_.back().now, cut});
    ++undrawn_;
    if (recent_.size() > kReplayedFrames) {
        recent_.pop_front();
        if (undrawn_ > recent_.size()) replay();
    }
}

void Playback::replay() {
    undrawn_ = recent_.size();
    if (!recent_.empty()) recent_.front().cut = true;
}

Tick Playback::take_frame() { return recent_[recent_.size() - undrawn_--]; }

}  // namespace vernier::tools::view
