// Turns the host's frames into normalised ones, remembering what each needs of the one before.
#pragma once

#include <array>
#include <optional>

#include "core/camera.hpp"
#include "core/frame.hpp"
#include "core/setup.hpp"

namespace vernier {

// Where a frame's rectangle lies in one of the host's images.
struct Placement {
    vnr_size image_size{};
    vnr_offset offset{};
    bool is_color_image = false;
};

// Indexed by HostImage; empty where the host gave no image.
using Placements = std::array<std::optional<Placement>, kHostImageCount>;

struct CheckedFrame {
    Frame frame;
    Camera camera;         // as the host gave it, but with depth from 0 to 1
    CameraMove neglected;  // by the still frames up to this one, so that a slow drift adds up until it counts
    bool asked_for_reset = false;
    bool can_show_previous = false;  // the host's previous picture is drawn, and in this frame's size and units
    size_t choice = 0;               // among the setup's
    uint32_t moments = 1;            // recorded of this frame, with this one
};

// Checks the host's sizes, and fills in their defaults.
vnr_result set_sizes(const Setup& setup, const vnr_frame& given, Frame& frame);

// What a frame uses of one of the host's images.
vnr_size rectangle_size(const Setup& setup, const Frame& frame, HostImage image);

class Timeline {
public:
    // Changes nothing, so that a frame that is refused, here or by the backend, leaves the history as it was.
    vnr_result check(const Setup& setup, const vnr_frame& given, const Placements& placements,
                     CheckedFrame& checked) const;
    void advance(const CheckedFrame& checked) {
        parity_ = parity(checked.frame);
        last_ = checked;
    }
    void forget() { last_.reset(); }
    // Which copy of a ping-pong image is the current one for that frame.
    [[nodiscard]] uint32_t parity(const Frame& frame) const { return parity_ ^ (frame.variant.same_frames ? 0U : 1U); }
    // Null before the first frame.
    [[nodiscard]] const Frame* last_frame() const { return last_ ? &last_->frame : nullptr; }

private:
    vnr_result check_further_moment(const Setup& setup, const vnr_frame& given, const Placements& placements,
                                    CheckedFrame& checked) const;

    std::optional<CheckedFrame> last_;
    uint32_t parity_ = 1;  // the last frame's
};

}  // namespace vernier
