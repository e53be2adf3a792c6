#include "core/warnings.hpp"

#include <algorithm>
#include <utility>

#include "core/timeline.hpp"

namespace vernier {
namespace {

// Two seconds at 60 Hz, and longer than any jitter pattern, which a host may tabulate.
constexpr uint32_t kMovingFrames = 120;
// Without matrices nothing tells play from a loading screen, so wait out a minute.
constexpr uint32_t kFramesWithoutCamera = 3600;

// Render pixels. Jitter in uv or clip space spans less than this for any picture over 40 pixels a side.
constexpr float kTinyJitterRange = 0.05F;

}  // namespace

bool Suspicion::add_frame(std::span<const float, 16> view) {
    if (std::ranges::all_of(view, [](float element) { return element == 0; })) {
        ++evidence_;
    } else if (!std::ranges::equal(view, last_view_)) {
        evidence_ += kFramesWithoutCamera / kMovingFrames;
    }
    std::ranges::copy(view, last_view_.begin());
    evidence_ = std::min(evidence_, kFramesWithoutCamera);
    return evidence_ == kFramesWithoutCamera;
}

void Warnings::note_jitter_fetch(const Technique& technique, uint64_t frame_index, std::span<const float, 16> view) {
    const bool is_new_frame = std::exchange(fetched_index_, frame_index) != frame_index;
    if (technique.info.temporal && is_new_frame && unused_jitter_.add_frame(view)) {
        give(VNR_WARNING_JITTER_UNUSED,
             "vnr_context_jitter was called for many frames in a row that were never upscaled, and those shake: draw "
             "without jitter while the upscaler is not running.");
    }
}

void Warnings::note_frame(const Technique& technique, const CheckedFrame& checked) {
    if (!technique.info.temporal) {
        return;
    }
    unused_jitter_.drop();
    note_jitter(checked);

    // With steady jitter, a host may mean to show frames without history.
    const vec2 jitter = checked.frame.jitter;
    const vec2 last_jitter = std::exchange(last_jitter_, jitter);
    const bool shakes = jitter.x != last_jitter.x || jitter.y != last_jitter.y;
    const bool has_camera = checked.camera.view != Camera{}.view;
    if (!checked.asked_for_reset) {
        always_reset_.drop();
    } else if ((shakes || has_camera) && always_reset_.add_frame(checked.camera.view)) {
        give(VNR_WARNING_ALWAYS_RESET,
             "reset is set on every frame, so no history builds up: set it only on the first frame after a cut.");
    }
}

void Warnings::note_jitter(const CheckedFrame& checked) {
    const Frame& frame = checked.frame;
    least_jitter_ = {std::min(least_jitter_.x, frame.jitter.x), std::min(least_jitter_.y, frame.jitter.y)};
    most_jitter_ = {std::max(most_jitter_.x, frame.jitter.x), std::max(most_jitter_.y, frame.jitter.y)};
    const float range = std::max(most_jitter_.x - least_jitter_.x, most_jitter_.y - least_jitter_.y);
    // At ratio 1 a host may shrink the pattern as far as it likes: see vnr_jitter.may_scale.
    const bool suspect = range < kTinyJitterRange && !frame.reset && frame.render_size != frame.display_size;
    if (!suspect || !narrow_jitter_.add_frame(checked.camera.view)) {
        return;
    }
    if (range == 0) {
        give(VNR_WARNING_JITTER_CONSTANT,
             "jitter has been the same on every frame, so no detail builds up: take it from vnr_context_jitter with a "
             "frame_index that counts up, and draw with it.");
    } else {
        give(VNR_WARNING_JITTER_TINY,
             "jitter has stayed within a twentieth of a pixel: give it in render pixels, from -0.5 to 0.5, and not in "
             "uv or clip space.");
    }
}

void Warnings::note_ui_mismatch() {
    give(VNR_WARNING_UI_MISMATCH,
         "ui differs from color nearly everywhere, so the UI cannot be found and is interpolated with the scene: "
         "unless a menu covers the screen, copy color after all grading, just before the UI is drawn.");
}

void Warnings::give(vnr_result warning, const char* message) {
    const uint32_t bit = 1U << (warning - VNR_WARNING_JITTER_UNUSED);
    if ((std::exchange(given_, given_ | bit) & bit) == 0 && callbacks_.log != nullptr) {
        callbacks_.log(callbacks_.user, warning, message);
    }
}

}  // namespace vernier
