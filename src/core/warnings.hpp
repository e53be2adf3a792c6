// Mistakes that no single frame shows, but the parameters of many do. docs/debugging.md lists them.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/shader_types.hpp"
#include "core/technique.hpp"

namespace vernier {

struct CheckedFrame;

// How long a suspicion has lasted. Paused games and loading screens do odd things rightly, so time counts only while
// the camera moves.
class Suspicion {
public:
    // Returns whether it has now lasted long enough.
    bool add_frame(std::span<const float, 16> view);
    void drop() { evidence_ = 0; }

private:
    std::array<float, 16> last_view_{};
    uint32_t evidence_ = 0;
};

class Warnings {
public:
    explicit Warnings(const vnr_callbacks& callbacks) : callbacks_(callbacks) {}

    void note_jitter_fetch(const Technique& technique, uint64_t frame_index, std::span<const float, 16> view);
    // Of one that was recorded.
    void note_frame(const Technique& technique, const CheckedFrame& checked);
    // The GPU found so, some frames ago.
    void note_ui_mismatch();
    void silence() { given_ = UINT32_MAX; }

private:
    void note_jitter(const CheckedFrame& checked);
    void give(vnr_result warning, const char* message);

    const vnr_callbacks& callbacks_;
    uint32_t given_ = 0;  // a bit for each warning

    std::optional<uint64_t> fetched_index_;
    vec2 last_jitter_{};
    vec2 least_jitter_ = splat(1.0F);  // of all frames so far
    vec2 most_jitter_ = splat(-1.0F);
    Suspicion unused_jitter_, narrow_jitter_, always_reset_;
};

}  // namespace vernier
