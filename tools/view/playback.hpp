// Decides which frames are drawn: running, paused, stepped, or the last ones again.
#pragma once

#include <deque>

#include "view/camera_rig.hpp"
#include "view/content.hpp"

namespace vernier::tools::view {

class Playback {
public:
    // The subject must outlive the playback.
    explicit Playback(const Subject& subject);

    // Lets `seconds` of real time pass, which adds at most one frame.
    void update(const Settings& settings, const Requests& requests, const Steering& steering, float seconds,
                float aspect);
    // Queues the latest frames again, so that a paused picture with new settings has a history.
    void replay();

    [[nodiscard]] bool has_frame_to_draw() const { return undrawn_ > 0; }
    Tick take_frame();

    // Frames added so far. A replay adds none.
    [[nodiscard]] uint64_t frame_count() const { return recent_.empty() ? 0 : recent_.back().index + 1; }
    [[nodiscard]] bool touring() const { return !rig_ || rig_->touring(); }

private:
    void update_scene(const Settings& settings, const Requests& requests, const Steering& steering, float seconds,
                      float aspect);
    void update_sequence(const Settings& settings, const Requests& requests, float seconds);
    void add(const render::Moment& moment, bool cut);

    const Sequence* sequence_;
    std::optional<CameraRig> rig_;  // For a scene.
    double scene_seconds_ = 0;
    float waited_seconds_ = 0;  // For a sequence's next frame.
    std::deque<Tick> recent_;
    size_t undrawn_ = 0;  // The last so many of recent_.
};

}  // namespace vernier::tools::view
